! modes: gpu
! env: LIBOMPTARGET_HEAP_SIZE=100000
! The heap holds the arrays of only some threads at once. The others wait for them.
program gpu_heap_taken_in_turns
  implicit none
  integer :: totals(256), i
  !$omp target teams distribute parallel do map(from: totals)
  do i = 1, 256
    totals(i) = total(200 + i / 300, i)
  end do
  if (all(totals == [(200 * i, i = 1, 256)])) print *, 'PASS'
contains
  integer function total(length, value)
    !$omp declare target
    integer :: length, value, work(length), j
    do j = 1, length
      work(length + 1 - j) = value
    end do
    total = sum(work(length:1:-1))
  end function
end program

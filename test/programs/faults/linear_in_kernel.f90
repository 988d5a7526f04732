! A linear variable steps with a kernel's loop.
! levels: -O0
! modes: device
! fails: compile error: killed by signal 11
program linear_in_kernel
  implicit none
  integer :: a(4), i, k
  !$omp target map(from: a)
  k = 0
  !$omp parallel do linear(k: 2)
  do i = 1, 4
    a(i) = k
    k = k + 2
  end do
  !$omp end target
  if (any(a /= [0, 2, 4, 6])) error stop 'FAIL'
  print *, 'PASS'
end program

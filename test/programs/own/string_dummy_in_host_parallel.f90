! Each thread of a parallel region can launch a kernel that reads a string dummy.
! levels: -O2
! modes: device
module words
contains
  subroutine codes(text, found)
    character(*) :: text
    integer :: found(64), i
    !$omp parallel do num_threads(2)
    do i = 1, 64
      !$omp target map(from: found(i:i))
      found(i) = iachar(text(2:2)) + len(text)
      !$omp end target
    end do
  end subroutine
end module
program string_dummy_in_host_parallel
  use words
  integer :: found(64)
  call codes('abc', found)
  if (any(found /= 101)) error stop 'FAIL'
  print *, 'PASS'
end program

! The kernel is in a shared library, and the loop in a file that has no target.
! levels: -O2
! max-bytes-to: 70000
! max-bytes-from: 70000
!--- advance.f90 shared
subroutine advance(a, n)
  implicit none
  integer :: n, i
  real(8) :: a(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    a(i) = a(i) + 1
  end do
end subroutine
!--- main.f90
program kernels_in_a_shared_library
  implicit none
  real(8) :: a(4000)
  integer :: step
  a = 0
  do step = 1, 100
    call advance(a, 4000)
  end do
  if (any(a /= 100)) error stop 'FAIL'
  print *, 'PASS'
end program

! Kernels index named constants of their routine, and of a file that has no code for the device.
! early: omp-repair-outer-values
!--- tables.f90 no-openmp
module tables
  implicit none
  type :: rule
    real :: node, weight
  end type
  type(rule), parameter :: gauss(2) = [rule(-0.5, 1), rule(0.5, 3)]
  integer, parameter :: signs(0:1, 2) = reshape([1, -1, 2, -2], [2, 2])
end module
!--- main.f90
program constants_of_every_kind
  use tables
  implicit none
  character(4), parameter :: letters = 'wxyz'
  integer, parameter :: primes(3) = [2, 3, 5]
  integer :: i, got(2)
  !$omp target teams distribute parallel do map(from: got) nowait
  do i = 1, 2
    got(i) = int(gauss(i)%weight) * signs(i - 1, i) * primes(i + 1) + iachar(letters(i:i))
  end do
  !$omp taskwait
  if (any(got /= [3 + 119, -30 + 120])) error stop 'FAIL'
  print *, 'PASS'
end program

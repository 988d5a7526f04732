! The program's own directives and questions find the device as they would if nothing were kept.
! levels: -O2
! modes: device
!--- bump.f90
subroutine bump(x, n)
  implicit none
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine
!--- main.f90
program beside_directives
  use omp_lib
  use iso_c_binding
  implicit none
  real(8), target :: a(400)
  integer :: i
  a = 0
  call bump(a, 400)
  if (omp_target_is_present(c_loc(a(9)), omp_get_default_device()) /= 0) error stop 'FAIL: present'

  call bump(a, 400)
  !$omp target enter data map(to: a)
  call bump(a, 400)
  if (a(1) /= 2) error stop 'FAIL: the host has the values of the entry'
  !$omp target exit data map(delete: a)

  call bump(a, 400)
  a(5) = 9
  !$omp target update from(a)
  if (a(5) /= 9 .or. a(6) /= 3) error stop 'FAIL: an update of what is absent'

  call bump(a, 400)
  !$omp target map(to: a)
  a = -1
  !$omp end target
  call bump(a, 400)
  if (a(6) /= 5) error stop 'FAIL: writes that are dropped'

  !$omp target enter data map(to: a(101:200))
  !$omp target teams distribute parallel do
  do i = 101, 200
    a(i) = 0
  end do
  !$omp target exit data map(from: a(101:200))
  if (sum(a) /= 300 * 5 + 6) error stop 'FAIL'
  print *, 'PASS'
end program

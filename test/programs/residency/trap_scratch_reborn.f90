! Callees' automatic and allocatable arrays die at each return, and others take their addresses.
! levels: -O2
!--- work.f90
subroutine bump(x, n, by)
  implicit none
  integer :: n, by, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + by
  end do
end subroutine
!--- users.f90
subroutine with_automatic(n, step, total)
  implicit none
  integer :: n, step
  real(8) :: w(n), total
  w = step
  call bump(w, n, 1)
  total = total + w(n)
  call bump(w, n, 7)
end subroutine
subroutine with_allocatable(n, step, total)
  implicit none
  integer :: n, step
  real(8) :: total
  real(8), allocatable :: w(:)
  allocate(w(n), source=-1d0 * step)
  call bump(w, n, 2)
  total = total + w(1)
  call bump(w, n, 7)
end subroutine
!--- main.f90
program trap_scratch_reborn
  implicit none
  real(8) :: total
  integer :: step
  total = 0
  do step = 1, 20
    call with_automatic(300, step, total)
    call with_allocatable(300, step, total)
  end do
  if (total /= 60) error stop 'FAIL'
  print *, 'PASS'
end program

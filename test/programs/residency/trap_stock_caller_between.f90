! Our loop calls stock flang's routine, which calls our kernel and then reads the result itself.
! levels: -O2
!--- kernel.f90
subroutine advance(a)
  implicit none
  real(8) :: a(500)
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, 500
    a(i) = a(i) + 1
  end do
end subroutine
!--- between.f90 stock
subroutine watch(a, total)
  real(8) :: a(500), total
  call advance(a)
  total = total + a(9)
end subroutine
!--- main.f90
program trap_stock_caller_between
  implicit none
  real(8) :: a(500), total
  integer :: step
  a = 0
  total = 0
  do step = 1, 10
    call advance(a)
    call watch(a, total)
  end do
  if (total /= 110 .or. any(a /= 20)) error stop 'FAIL'
  print *, 'PASS'
end program

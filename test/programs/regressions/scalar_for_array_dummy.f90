! Old code passes a scalar to x(n) with n = 1. That is not conforming, but stock flang runs it.
! levels: -O2
subroutine addto(x, n)
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do map(tofrom: x)
  do i = 1, n
    x(i) = x(i) + 1
  end do
end
subroutine drive(f, tot)
  real(8) :: s, tot
  integer :: it
  s = 0; tot = 0
  do it = 1, 10
    call addto(s, 1)
    tot = tot + s
  end do
end
program p
  real(8) :: tot
  call drive(0, tot)
  if (tot == 55) then; print *, 'PASS'; else; print *, 'FAIL', tot; end if
end

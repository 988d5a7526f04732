! omp-keep-data, -O2: a dummy array kept by a callee is read before keep_close brings it back.
! levels: -O2
module m
contains
  subroutine step(a, w)
    integer :: i
    real(8) :: a(64), w(64)
    !$omp target teams distribute parallel do
    do i = 1, 64
      w(i) = 1; a(i) = a(i) + w(i)
    end do
  end subroutine
  subroutine solve(a, steps, r)
    integer :: steps, it
    real(8) :: a(64), w(64), r
    a(1) = 5
    do it = 1, steps
      call step(a, w)
    end do
    r = a(1)
  end subroutine
end module
program p
  use m
  real(8) :: a(64), r
  a = 0
  call solve(a, 10 + command_argument_count(), r)
  if (r == 15) then; print *, 'PASS'; else; print *, 'FAIL', r; end if
end

! omp-keep-data, -O2: a local array kept by a callee is read before keep_close brings it back, so the first value is returned.
! levels: -O2
module m
contains
  subroutine step(a, n)
    integer :: n, i
    real(8) :: a(n)
    !$omp target teams distribute parallel do map(tofrom: a)
    do i = 1, n
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine drive(steps, r)
    integer :: steps, it
    real(8) :: a(100), r
    a = 0
    a(1) = 5
    do it = 1, steps
      call step(a, 100)
    end do
    r = a(1)
  end subroutine
end module
program p
  use m
  real(8) :: r
  call drive(10 + command_argument_count(), r)
  if (r == 15) then; print *, 'PASS'; else; print *, 'FAIL', r; end if
end

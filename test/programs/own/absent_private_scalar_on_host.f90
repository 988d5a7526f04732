! An optional scalar, absent or not, is firstprivate or reduced on a construct of the host.
! early: omp-repair-absent-arrays
! modes: host
module m
contains
  subroutine copied_scalar(s, x)
    real :: s(4)
    real, optional :: x
    !$omp parallel do firstprivate(x)
    do i = 1, 4
      if (present(x)) s(i) = x
    end do
  end subroutine
  subroutine reduced_scalar(x)
    real, optional :: x
    !$omp parallel do reduction(+: x)
    do i = 1, 4
      if (present(x)) x = x + 1
    end do
  end subroutine
end module
program p
  use m
  real :: s(4), x
  s = 0
  call copied_scalar(s)
  call reduced_scalar()
  if (any(s /= 0)) error stop 'FAIL'
  x = 3
  call copied_scalar(s, x)
  call reduced_scalar(x)
  if (any(s /= 3) .or. x /= 7) error stop 'FAIL'
  print *, 'PASS'
end program

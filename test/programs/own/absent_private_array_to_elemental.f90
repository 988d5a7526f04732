! An absent firstprivate array is passed to an optional argument of an elemental function.
! modes: host
! early: omp-repair-absent-arrays
module m
contains
  elemental real function el(a, b)
    real, intent(in) :: a
    real, intent(in), optional :: b
    el = merge(1, 0, present(b))
  end function
  subroutine deep(s, x)
    real :: s(4)
    real, optional, contiguous :: x(:)
    s = merge(1, 0, present(x))
  end subroutine
  subroutine plain(s, x)
    real :: s(4)
    real, optional :: x(:)
    s = merge(1, 0, present(x))
  end subroutine
  subroutine work(n, s, x)
    real :: s(4)
    real, optional :: x(n)
    !$omp parallel firstprivate(x)
    !$omp single
    s = el(s, x)
    !$omp end single
    !$omp end parallel
  end subroutine
end module
program p
  use m
  real :: s(4), x(4)
  s = 0; x = 1
  call work(4, s, x)
  if (any(s /= 1)) error stop 'FAIL: present'
  call work(4, s)
  if (any(s /= 0)) error stop 'FAIL: absent'
  print *, 'PASS'
end program

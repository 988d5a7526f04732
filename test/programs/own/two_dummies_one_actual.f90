! Two dummies with one actual argument are mapped each way.
program two_dummies_one_actual
  implicit none
  integer, target :: a(4)
  a = 1
  call bump(a, a)
  if (any(a /= [2, 1, 1, 1])) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine bump(x, y)
    integer, target :: x(:), y(:)
    !$omp target map(to: x) map(from: y)
    y(1) = x(1) + 1
    !$omp end target
  end subroutine
end program

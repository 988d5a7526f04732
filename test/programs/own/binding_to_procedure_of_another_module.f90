! Device code calls a binding whose `declare target` procedure lies in a file that does not know the type.
! early: omp-repair-binding-tables
!--- helper.f90
module helper
contains
  real function twice(x)
    !$omp declare target
    real, intent(in) :: x
    twice = 2 * x
  end function
end module
!--- shape.f90
module shp
  use helper
  type base
    real :: k = 3
  contains
    procedure, nopass :: h => twice
  end type
contains
  real function apply(s, x)
    !$omp declare target
    class(base) :: s
    apply = s%h(x)
  end function
end module
!--- main.f90
program p
  use shp
  type(base) :: b
  !$omp target map(from: r) map(to: b)
  r = apply(b, 5.)
  !$omp end target
  if (r /= 10) error stop 'FAIL'
  print *, 'PASS'
end program

! An exit that lists a class dummy and one of its components also unmaps the components of its dynamic type.
! modes: device
module shapes
  implicit none
  type :: base
    integer :: n = 8
    real, allocatable :: u(:)
  end type
  type, extends(base) :: child
    real, allocatable :: z(:)
  end type
contains
  subroutine enter(self)
    class(base) :: self
    !$omp target enter data map(to: self)
  end subroutine
  subroutine leave(self)
    class(base) :: self
    !$omp target exit data map(release: self, self%u)
  end subroutine
  subroutine increment(x)
    real :: x(:)
    !$omp target map(tofrom: x)
    x(1) = x(1) + 1
    !$omp end target
  end subroutine
end module
program extension_left_by_exit_with_component
  use shapes
  implicit none
  type(child) :: s
  allocate(s%u(8), s%z(8), source=1.0)
  call enter(s)
  call leave(s)
  call increment(s%z)
  if (s%z(1) /= 2) error stop 'FAIL 1'
  print *, 'PASS'
end program

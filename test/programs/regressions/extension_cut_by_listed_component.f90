! A class dummy that is listed beside one of its components still moves as its dynamic type.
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
    !$omp target enter data map(to: self, self%u)
  end subroutine
  subroutine leave(self)
    class(base) :: self
    !$omp target exit data map(from: self, self%u)
  end subroutine
  subroutine step(self)
    class(child) :: self
    !$omp target
    self%z(1) = self%u(1) + 1
    !$omp end target
  end subroutine
end module
program extension_cut_by_listed_component
  use shapes
  implicit none
  type(child) :: s
  allocate(s%u(8), s%z(8), source=1.0)
  call enter(s)
  call step(s)
  call leave(s)
  if (s%z(1) /= 2) error stop 'FAIL 1'
  print *, 'PASS'
end program

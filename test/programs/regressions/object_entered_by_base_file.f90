! A target can list an object beside its component, though the base type's file has entered only its own part.
!--- base.f90
module base_m
  implicit none
  type :: base
    integer :: n = 8
    real, allocatable :: u(:)
  contains
    procedure :: enter, leave
  end type
contains
  subroutine enter(self)
    class(base) :: self
    !$omp target enter data map(to: self, self%u)
  end subroutine
  subroutine leave(self)
    class(base) :: self
    !$omp target update from(self%u)
    !$omp target exit data map(release: self, self%u)
  end subroutine
end module
!--- main.f90
module child_m
  use base_m
  implicit none
  type, extends(base) :: child
    real, allocatable :: z(:)
  end type
contains
  subroutine advance(self)
    class(base) :: self
    !$omp target map(tofrom: self, self%u)
    self%u(1) = self%u(1) + self%n
    !$omp end target
  end subroutine
end module
program main
  use child_m
  type(child) :: c
  allocate(c%u(8), c%z(8), source=1.0)
  call c%enter()
  call advance(c)
  call c%leave()
  if (c%u(1) /= 9) error stop 'FAIL'
  print *, 'PASS'
end program

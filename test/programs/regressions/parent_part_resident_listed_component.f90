! A target can list a class dummy beside its component, though only the parent type's part is resident.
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
  subroutine enter(b)
    type(base) :: b
    !$omp target enter data map(to: b)
  end subroutine
  subroutine leave(b)
    type(base) :: b
    !$omp target update from(b%u)
    !$omp target exit data map(release: b)
  end subroutine
  subroutine advance(self)
    class(base) :: self
    !$omp target map(tofrom: self, self%u)
    self%u(1) = self%u(1) + self%n
    !$omp end target
  end subroutine
end module
program parent_part_resident_listed_component
  use shapes
  type(child) :: c
  allocate(c%u(8), c%z(8), source=1.0)
  call enter(c%base)
  call advance(c)
  call leave(c%base)
  if (c%u(1) /= 9) error stop 'FAIL'
  print *, 'PASS'
end program

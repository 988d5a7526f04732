! `target update from(present: self%u)` of a class dummy finds what the same routine has entered.
! modes: device
module shapes
  implicit none
  type :: field
    integer :: n = 8
    real, allocatable :: u(:)
  end type
contains
  subroutine solve(self)
    class(field) :: self
    !$omp target enter data map(to: self%u)
    !$omp target map(tofrom: self%u)
    self%u(1) = 3
    !$omp end target
    !$omp target update from(present: self%u)
    if (self%u(1) /= 3) error stop 'FAIL 1'
    !$omp target exit data map(release: self%u)
  end subroutine
end module
program update_present_of_class_component
  use shapes
  type(field) :: s
  allocate(s%u(8), source=1.0)
  call solve(s)
  print *, 'PASS'
end program

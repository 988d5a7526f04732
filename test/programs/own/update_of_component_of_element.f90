! An update names a component of an element of a component.
! modes: device
program update_of_component_of_element
  implicit none
  type :: block
    integer :: n
    integer, allocatable :: c(:)
  end type
  type :: state
    type(block) :: b(2)
  end type
  type(state) :: a
  allocate(a%b(2)%c(4), source=1)
  !$omp target data map(to: a)
  a%b(2)%c = 2
  !$omp target update from(a%b(2)%c)
  !$omp end target data
  if (any(a%b(2)%c /= 1)) error stop 'FAIL'
  deallocate(a%b(2)%c)
  print *, 'PASS'
end program

! An update names a component of an allocatable component.
! levels: -O0
! modes: device
! fails: compile error: at least one of to or from map types must be specified
program update_behind_allocatable
  implicit none
  type :: block
    integer :: c, other
  end type
  type :: state
    type(block), allocatable :: b
  end type
  type(state) :: a
  a%b = block(1, 1)
  !$omp target data map(to: a)
  a%b = block(2, 2)
  !$omp target update from(a%b%c)
  !$omp end target data
  if (a%b%c /= 1 .or. a%b%other /= 2) error stop 'FAIL'
  deallocate(a%b)
  print *, 'PASS'
end program

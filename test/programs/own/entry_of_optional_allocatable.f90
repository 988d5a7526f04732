! An entry through an optional dummy attaches the component that is its argument, and any other dummy can undo it.
module helpers
  implicit none
contains
  subroutine enter(a)
    integer, allocatable, optional :: a(:)
    !$omp target enter data map(to: a) nowait
    !$omp taskwait
  end subroutine

  subroutine leave(a)
    integer, allocatable :: a(:)
    !$omp target exit data map(from: a)
  end subroutine
end module

program entry_of_optional_allocatable
  use helpers
  implicit none
  type :: state
    integer :: n = 4
    integer, allocatable :: u(:)
  end type
  type(state) :: s
  !$omp target enter data map(to: s)
  allocate(s%u(3), source=1)
  call enter(s%u)
  call enter()
  !$omp target map(s%n)
  s%u(3) = s%n
  !$omp end target
  call leave(s%u)
  if (any(s%u /= [1, 1, 4])) error stop 'FAIL'
  deallocate(s%u)
  !$omp target exit data map(release: s)
  print *, 'PASS'
end program

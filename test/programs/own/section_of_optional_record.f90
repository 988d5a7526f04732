! A kernel maps a section of a component of an optional, allocatable record.
program section_of_optional_record
  implicit none
  type :: grid
    integer, allocatable :: u(:)
  end type
  type(grid), allocatable :: mesh
  allocate(mesh)
  allocate(mesh%u(8), source=1)
  call bump(mesh)
  if (any(mesh%u /= [1, 1, 2, 2, 1, 1, 1, 1])) error stop 'FAIL'
  deallocate(mesh)
  print *, 'PASS'
contains
  subroutine bump(g)
    type(grid), allocatable, optional :: g
    !$omp target map(tofrom: g%u(3:4))
    g%u(3) = g%u(3) + 1
    g%u(4) = g%u(4) + 1
    !$omp end target
  end subroutine
end program

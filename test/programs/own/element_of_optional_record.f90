! A directive may list an allocatable part of an element, of an optional record that is allocatable.
program element_of_optional_record
  implicit none
  type :: block
    integer :: n
    integer, allocatable :: u(:)
  end type
  type :: mesh
    integer :: cells
    type(block) :: b(2)
  end type
  type(mesh), allocatable :: s
  allocate(s)
  s%b(1) = block(5, [1, 2, 3, 4, 5])
  call visit(s)
  if (sum(s%b(1)%u) /= 15) error stop 'FAIL'
  deallocate(s)
  print *, 'PASS'
contains
  subroutine visit(s)
    type(mesh), allocatable, optional :: s
    !$omp target data map(to: s%b(1)%u)
    !$omp end target data
  end subroutine
end program

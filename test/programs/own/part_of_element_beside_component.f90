! A target may list parts of one element of an allocatable component, and another component.
program part_of_element_beside_component
  implicit none
  type :: block
    integer :: n
    integer, allocatable :: w(:)
  end type
  type :: blocks
    integer :: count
    type(block), allocatable :: b(:)
  end type
  type :: mesh
    real, allocatable :: u(:)
    type(blocks) :: inner
  end type
  type(mesh) :: s
  allocate(s%u(4), s%inner%b(2))
  s%u = 1
  s%inner%b(2) = block(0, [1, 2])
  !$omp target map(tofrom: s%u) map(from: s%inner%b(2)%n) map(to: s%inner%b(2)%w)
  s%inner%b(2)%n = 3
  !$omp end target
  if (s%inner%b(2)%n /= 3) error stop 'FAIL'
  deallocate(s%u, s%inner%b)
  print *, 'PASS'
end program

! One construct may list components of a record under two names.
! modes: device
module meshes
  implicit none
  type :: mesh
    integer :: cells
    real, allocatable :: u(:)
  end type
  type(mesh) :: global
contains
  subroutine scale(m, r)
    class(mesh) :: m
    real :: r
    !$omp target map(to: global%cells, m%u) map(from: r)
    r = global%cells*m%u(1)
    !$omp end target
  end subroutine
end module

program components_under_two_names
  use meshes
  implicit none
  real :: r
  global = mesh(4, [2.])
  call scale(global, r)
  if (r /= 8) error stop 'FAIL'
  deallocate(global%u)
  print *, 'PASS'
end program

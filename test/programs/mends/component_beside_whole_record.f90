! One construct lists a component of a record, and maps all of that record under a second name.
module meshes
  implicit none
  type :: mesh
    integer :: cells
    real :: scale
    real, allocatable :: u(:)
  end type
  type(mesh) :: global
contains
  subroutine whole_in_no_clause(m, a)
    type(mesh) :: m
    real :: a(:)
    integer :: i
    !$omp target teams distribute parallel do map(to: global%u)
    do i = 1, size(a)
      a(i) = m%scale*global%u(i) + m%cells
    end do
  end subroutine

  subroutine component_of_class(m, a)
    class(mesh) :: m
    real :: a(:)
    integer :: i
    !$omp target teams distribute parallel do map(to: global%cells, m%scale)
    do i = 1, size(a)
      a(i) = m%scale*global%cells
    end do
  end subroutine
end module

program component_beside_whole_record
  use meshes
  implicit none
  real :: a(4)
  global = mesh(4, 3., [1., 2., 3., 4.])
  call whole_in_no_clause(global, a)
  if (any(a /= [7., 10., 13., 16.])) error stop 'FAIL'
  call component_of_class(global, a)
  if (any(a /= 12.)) error stop 'FAIL'
  deallocate(global%u)
  print *, 'PASS'
end program

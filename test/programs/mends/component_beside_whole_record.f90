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

  ! The order of the other entries must stay: `x` is a part of `global%u`.
  subroutine another_record(m, x, r)
    type(mesh) :: m
    real :: x(2), r
    !$omp target map(to: global%u) map(from: r)
    r = m%scale + global%u(1) + x(1)
    !$omp end target
  end subroutine
end module

program component_beside_whole_record
  use meshes
  implicit none
  real :: a(4)
  type(mesh) :: other
  other = mesh(1, 10., [0.])
  global = mesh(4, 3., [1., 2., 3., 4.])
  call whole_in_no_clause(global, a)
  if (any(a /= [7., 10., 13., 16.])) error stop 'FAIL'
  call component_of_class(global, a)
  if (any(a /= 12.)) error stop 'FAIL'
  call another_record(other, global%u(2:3), a(1))
  if (a(1) /= 13) error stop 'FAIL'
  deallocate(global%u, other%u)
  print *, 'PASS'
end program

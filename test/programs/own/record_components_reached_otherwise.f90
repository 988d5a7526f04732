! A record in no clause still brings components that a kernel reaches by another way, or that are resident.
! modes: device
! leaves-mapped: the allocation that move_alloc takes out of the resident record
include 'support.inc'
module grids
  implicit none
  type :: grid
    integer :: n
    integer, allocatable :: x(:)
  end type
contains
  subroutine grow(mesh)
    type(grid) :: mesh
    !$omp target
    mesh%n = mesh%n + 1
    !$omp end target
  end subroutine

  subroutine double(mesh)
    !$omp declare target
    type(grid) :: mesh
    mesh%x(1) = 2 * mesh%x(1)
  end subroutine

  subroutine pass_on(mesh)
    type(grid) :: mesh
    !$omp target
    call double(mesh)
    !$omp end target
  end subroutine

  integer function by_alias(mesh, x)
    type(grid) :: mesh
    integer :: x(3), total
    !$omp target map(tofrom: total) map(alloc: x)
    total = mesh%n + x(2)
    !$omp end target
    by_alias = total
  end function

  integer function by_bound(mesh)
    type(grid) :: mesh
    integer :: i, total
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, mesh%x(3)
      total = total + mesh%n
    end do
    by_bound = total
  end function
end module
program record_components_reached_otherwise
  use grids
  use support
  implicit none
  type(grid) :: mesh
  integer, allocatable :: old(:)
  mesh = grid(1, [4, 5, 6])
  call pass_on(mesh)
  call expect(mesh%x(1) == 8, 'the record that is passed on')
  call expect(by_bound(mesh) == 6, 'the loop bound')
  call expect(by_alias(mesh, mesh%x) == 6, 'the alias')

  !$omp target enter data map(to: mesh)
  call move_alloc(mesh%x, old)
  allocate(mesh%x(7:8), source=9)
  call grow(mesh)
  call expect(lbound(mesh%x, 1) == 7 .and. all(mesh%x == 9), 'the descriptor after the launch')
  !$omp target exit data map(from: mesh)
  call expect(mesh%n == 2 .and. lbound(mesh%x, 1) == 7 .and. all(mesh%x == 9), 'the descriptor after the exit')
  print *, 'PASS'
end program

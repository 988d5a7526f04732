! Listed components move, and only they: with lower bounds, of an optional record, of a host's, and of an allocatable one.
! modes: device
include 'support.inc'
module grids
  use support
  implicit none
  type :: grid
    integer :: cells, steps
    integer :: edge(-1:2)
    integer, allocatable :: u(:, :), v(:)
  end type
contains
  subroutine through_optional(g)
    type(grid), allocatable, optional :: g
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: g%u) map(to: g%edge)
    do i = 1, 2
      g%u(3, i) = g%u(3, i) + g%edge(i)
    end do
  end subroutine

  subroutine through_host(g)
    type(grid) :: g
    call inner()
  contains
    subroutine inner()
      integer :: i
      !$omp target enter data map(to: g%cells) map(alloc: g%v) map(to: g%edge)
      !$omp target teams distribute parallel do map(from: g%v) map(to: g%cells) map(tofrom: g%edge(0:2))
      do i = 1, 2
        g%v(i) = g%cells + g%edge(i)
        g%edge(i) = 0
      end do
      !$omp target exit data map(from: g%v, g%edge) map(release: g%cells)
    end subroutine
  end subroutine

  subroutine listed_twice(g)
    type(grid) :: g
    !$omp target map(to: g%edge, g%cells) map(from: g%edge)
    g%edge(1) = g%edge(0) + g%cells
    !$omp end target
  end subroutine

  subroutine keep_present(g)
    class(grid) :: g
    !$omp target data map(alloc: g%v) map(tofrom: g%v)
    g%steps = 1
    g%v = 5
    !$omp target update to(g%v)
    g%v = 0
    !$omp target
    g%v(1) = g%v(1) + 1
    !$omp end target
    !$omp target update from(g%v)
    call expect(g%steps == 1 .and. all(g%v == [6, 5]), 'an update moved a sibling')
    g%steps = 2
    !$omp end target data
    call expect(g%steps == 2, 'the end of the region moved a sibling')
  end subroutine
end module
program components_of_every_record
  use grids
  implicit none
  type(grid), allocatable :: g
  g = grid(100, 0, [1, 2, 3, 4], reshape([0, 0, 10, 0, 0, 20], [3, 2]), [0, 0])
  call through_optional(g)
  call expect(all(g%u(3, :) == [13, 24]), 'an optional record')
  call through_host(g)
  call expect(all(g%v == [103, 104]) .and. all(g%edge == [1, 2, 0, 0]), 'the record of a host')
  call listed_twice(g)
  call expect(all(g%edge == [1, 2, 102, 0]), 'a component in two clauses')
  call keep_present(g)
  deallocate(g)
  print *, 'PASS'
end program

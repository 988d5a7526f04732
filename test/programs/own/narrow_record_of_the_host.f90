! Each component of a host's record keeps its own map type, though several clauses list them.
! levels: -O0 -O2
! modes: device
module grids
  implicit none
  type :: grid
    integer :: before
    integer, allocatable :: u(:)
    integer :: scratch, between, total, after
  end type
contains
  subroutine check(g, total, what)
    type(grid) :: g
    integer :: total
    character(*) :: what
    if (any([g%before, g%scratch, g%between, g%total, g%after] /= [1, 4, 5, total, 7])) error stop 'FAIL: ' // what
  end subroutine

  subroutine run()
    type(grid), allocatable :: g
    g = grid(1, [2, 3], 4, 5, 6, 7)
    call listed_only()
    call check(g, 9, 'a component that is only sent came back')
    if (any(g%u /= [12, 3])) error stop 'FAIL: the array'
    call reads_unlisted()
    call check(g, 11, 'an unlisted component was not sent')
  contains
    subroutine listed_only()
      !$omp target map(from: g%total) map(tofrom: g%u) map(to: g%scratch)
      g%total = sum(g%u) + g%scratch
      g%scratch = -1
      g%u(1) = 12
      !$omp end target
    end subroutine

    subroutine reads_unlisted()
      !$omp target map(to: g%scratch) map(from: g%total)
      g%total = g%scratch + g%after
      !$omp end target
    end subroutine
  end subroutine
end module

program narrow_record_of_the_host
  use grids
  call run()
  print *, 'PASS'
end program

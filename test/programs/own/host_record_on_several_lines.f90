! With debug information, a target in an internal procedure lists components of its host's record on two lines.
! levels: -g
! modes: device
module grids
  implicit none
  type :: grid
    integer :: scratch, total
    integer, allocatable :: u(:)
  end type
contains
  subroutine run()
    type(grid), allocatable :: g
    g = grid(4, 0, [2, 3])
    call add_up()
    if (g%total /= 9) error stop 'FAIL'
  contains
    subroutine add_up()
      !$omp target map(from: g%total) &
      !$omp& map(tofrom: g%u) &
      !$omp& map(to: g%scratch)
      g%total = sum(g%u) + g%scratch
      !$omp end target
    end subroutine
  end subroutine
end module
program host_record_on_several_lines
  use grids
  call run()
  print *, 'PASS'
end program

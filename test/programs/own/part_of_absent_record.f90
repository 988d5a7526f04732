! A kernel lists a part of an allocatable component of a record that is absent, and leaves it alone.
! modes: device
program part_of_absent_record
  implicit none
  type :: block
    integer, allocatable :: u(:)
  end type
  type :: state
    type(block), allocatable :: inner
  end type
  integer :: r
  call pick(r)
  if (r /= 1) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine pick(r, s)
    integer :: r
    type(state), optional :: s
    logical :: given
    given = present(s)
    !$omp target map(to: s%inner%u) map(from: r)
    r = 1
    if (given) r = s%inner%u(1)
    !$omp end target
  end subroutine
end program

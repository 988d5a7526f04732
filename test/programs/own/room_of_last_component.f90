! The room of a structure ends with its last listed component: strings, a section, or a structure with listed parts.
module stations
  implicit none
  type :: pair
    integer, allocatable :: u(:), v(:)
    integer :: tail
  end type
  type :: station
    integer :: id
    type(pair) :: inner
    character(5, kind=4) :: names(2, 3)
    integer :: counts(8)
  end type
  type(station) :: s
end module

program room_of_last_component
  use stations
  implicit none
  s%id = 3
  s%inner = pair([1], [2], 4)
  s%names = 4_'plain'
  s%counts = 1

  !$omp target data map(tofrom: s%id, s%names(:, 2:3))
  !$omp target map(s%names(:, 3:3))
  s%names(2, 3)(5:5) = 4_'t'
  !$omp end target
  !$omp end target data
  if (s%names(2, 3) /= 4_'plait') error stop 'FAIL: strings'

  ! The section's room must not pass the end of the resident structure.
  !$omp target data map(tofrom: s)
  !$omp target map(s%id, s%counts(6:8))
  s%counts(8) = s%id
  !$omp end target
  !$omp end target data
  if (s%counts(8) /= 3) error stop 'FAIL: a section'

  !$omp target data map(s%id, s%inner, s%inner%u, s%inner%v)
  !$omp target map(s%id, s%inner%tail)
  s%inner%tail = s%id + s%inner%u(1) + s%inner%v(1)
  !$omp end target
  !$omp end target data
  if (s%inner%tail /= 6) error stop 'FAIL: a structure'
  deallocate(s%inner%u, s%inner%v)
  print *, 'PASS'
end program

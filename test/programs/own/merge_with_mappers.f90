! Entries with different mappers stay apart, and each mapper's component travels.
! modes: device
include 'support.inc'
program merge_with_mappers
  use support
  implicit none
  type :: pair
    integer :: left(2), right(2)
  end type
  !$omp declare mapper(lefts: pair :: p) map(p%left)
  !$omp declare mapper(both: pair :: p) map(p%left, p%right)
  type(pair) :: s, idle
  s = pair([1, 1], [2, 2]); idle = s
  !$omp target map(mapper(both), tofrom: s, idle) map(mapper(lefts), tofrom: s)
  s%left(1) = s%right(2) + 5
  !$omp end target
  call expect(s%left(1) == 7 .and. idle%right(1) == 2, 'values')
  print *, 'PASS'
end program

! Unused dummies do not travel beside implicit ones, and an unused component stays with its structure.
! modes: device
! max-bytes-to: 2000
! max-bytes-from: 500
include 'support.inc'
program unused_dummies
  use support
  implicit none
  type :: pair
    integer :: idle(3), busy(3)
  end type
  integer, allocatable :: large(:), other(:)
  integer :: small(4)
  type(pair) :: s
  allocate(large(100000), other(100000), source=1)
  small = 1; s = pair([1, 2, 3], [4, 5, 6])
  call work(large, other, small)
  !$omp target map(s%idle, s%busy)
  s%busy(1) = s%busy(3)
  !$omp end target
  call expect(small(1) == 2 .and. all(large == 1) .and. all([s%idle, s%busy] == [1, 2, 3, 6, 5, 6]), 'values')
  deallocate(large, other)
  print *, 'PASS'
contains
  subroutine work(large, other, small)
    integer :: large(:), small(:)
    integer, allocatable :: other(:)
    !$omp target map(tofrom: large) map(from: other)
    small(1) = small(2) + 1
    !$omp end target
  end subroutine
end program

! Repeated components under a pointer, an optional dummy, and two spellings of one array.
! modes: device
include 'support.inc'
program merge_components_of_a_pointer
  use support
  implicit none
  type :: pair
    integer :: count, ballast(9)
    integer, pointer :: cells(:)
  end type
  type(pair), pointer :: s
  integer :: plain(4)
  allocate(s)
  allocate(s%cells(3), source=1)
  s%count = 1; s%ballast = 8; plain = 1
  !$omp target map(from: s%count, s%cells) map(to: s%count, s%cells)
  s%count = s%count + 1
  s%cells(2) = s%cells(1) + 1
  !$omp end target
  call expect(s%count == 2 .and. all(s%cells == [1, 2, 1]) .and. all(s%ballast == 8), 'target')
  !$omp target data map(from: s%count) map(to: s%count)
  !$omp target map(alloc: s%count)
  s%count = s%count + 1
  !$omp end target
  !$omp end target data
  call expect(s%count == 3 .and. all(s%ballast == 8), 'target data')
  !$omp target map(from: plain(1:4)) map(to: plain)
  plain(2) = plain(1) + 1
  !$omp end target
  call bump(plain)
  call expect(all(plain == [1, 2, 3, 1]), 'two spellings, and optional')
  deallocate(s%cells)
  deallocate(s)
  print *, 'PASS'
contains
  subroutine bump(a)
    integer, optional :: a(:)
    !$omp target map(from: a) map(to: a)
    a(3) = a(2) + 1
    !$omp end target
  end subroutine
end program

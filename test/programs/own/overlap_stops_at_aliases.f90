! Host work that reaches the data under another name is not overlapped.
! levels: -O2
! modes: device
! product-flags: --offload-overlap
include 'support.inc'
program overlap_stops_at_aliases
  use support
  implicit none
  integer, parameter :: n = 4 * 1024 * 1024
  integer, allocatable, target :: field(:)
  integer :: seen, i
  integer(8) :: total
  allocate(field(n), source=1)
  call enter_then_clear(field, field)
  !$omp target map(from: seen)
  seen = field(n)
  field(n) = 9
  !$omp end target
  call expect(seen == 1, 'the copy saw a later write')
  total = 0
  !$omp target update from(field)
  do i = n, 1, -1
    total = total + field(i)
  end do
  call expect(total == n + 8, 'a read came before the copy')
  do i = 1, n
    field(i) = 4
  end do
  !$omp target update to(field)
  !$omp target map(from: seen)
  seen = field(1) + field(n)
  !$omp end target
  call expect(seen == 8, 'the copy came before a write')
  !$omp target exit data map(delete: field)
  deallocate(field)
  print *, 'PASS'
contains
  subroutine enter_then_clear(sent, alias)
    integer, target :: sent(n), alias(n)
    !$omp target enter data map(to: sent)
    do i = n, 1, -1
      alias(i) = 0
    end do
  end subroutine
end program

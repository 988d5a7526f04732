! The entry of target data is split, in a loop and under a condition, and its exit still copies back.
! levels: -O2
! modes: device
! product-flags: --offload-overlap
include 'support.inc'
program overlap_target_data
  use support
  implicit none
  integer, parameter :: n = 1024 * 1024
  integer, allocatable :: field(:), spare(:)
  integer :: round, i
  allocate(field(n), source=1)
  do round = 1, 3
    call step(field, round /= 2)
  end do
  call expect(field(n) == 4 .and. field(1) == 1, 'values')
  ! The exit belongs to the data that was entered, though the descriptor has moved on.
  round = 0
  !$omp target data map(tofrom: field)
  do i = 1, 1000
    round = round + i
  end do
  !$omp target
  field(1) = 77
  !$omp end target
  call move_alloc(field, spare)
  !$omp end target data
  call expect(spare(1) == 77, 'after move_alloc')
  deallocate(spare)
  print *, 'PASS'
contains
  subroutine step(a, on_device)
    integer :: a(:), i, level
    logical :: on_device
    level = 0
    !$omp target data map(tofrom: a) if(on_device)
    do i = 1, 100000
      level = max(level, mod(i, 2))
    end do
    !$omp target if(on_device)
    a(size(a)) = a(size(a)) + level
    !$omp end target
    !$omp end target data
  end subroutine
end program

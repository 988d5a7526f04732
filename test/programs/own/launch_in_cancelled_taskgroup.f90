! A cancelled taskgroup discards a deferred target that has not begun, and its heap copy is still freed.
! modes: device fallback
! env: OMP_CANCELLATION=true LD_PRELOAD=
! maps-nothing: every launch is discarded
include 'support.inc'
program launch_in_cancelled_taskgroup
  use support
  implicit none
  integer, allocatable :: table(:)
  integer :: totals(8), k
  integer(c_size_t) :: before
  allocate(table(2000000), source=1)
  before = bytes_in_use()
  totals = 0
  !$omp parallel num_threads(2)
  !$omp single
  !$omp taskgroup
  !$omp task depend(out: gate)
  !$omp cancel taskgroup
  !$omp end task
  do k = 1, 8
    !$omp target nowait depend(in: gate) firstprivate(table) map(from: totals(k:k))
    totals(k) = table(k)
    !$omp end target
  end do
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  call expect(all(totals == 0), 'the launches are discarded')
  call expect(bytes_in_use() - before < sizeof(table), 'their copies are freed')
  deallocate(table)
  print *, 'PASS'
end program

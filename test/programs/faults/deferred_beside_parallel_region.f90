! Targets are deferred while earlier ones are in parallel regions on the host.
! levels: -O0
! modes: fallback
! fails: crash: task_team != __null
include '../own/support.inc'
program deferred_beside_parallel_region
  use support
  implicit none
  integer :: r(64), i
  r = 0
  do i = 1, size(r)
    !$omp target map(tofrom: r(i:i)) nowait
    !$omp parallel num_threads(2)
    !$omp masked
    r(i) = usleep(20000) + i
    !$omp end masked
    !$omp end parallel
    !$omp end target
    if (usleep(5000) /= 0) continue
  end do
  !$omp taskwait
  call expect(all(r == [(i, i = 1, size(r))]), 'values')
  print *, 'PASS'
end program

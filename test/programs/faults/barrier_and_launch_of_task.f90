! A barrier waits for a deferred target that an explicit task has launched and left running.
! levels: -O0
! modes: device
! fails: wrong value: FAIL: the barrier did not wait
include '../own/support.inc'
program barrier_and_launch_of_task
  use support
  implicit none
  integer, volatile :: r(1)
  r = 0
  !$omp parallel num_threads(2)
  !$omp masked
  !$omp task
  !$omp target map(from: r) nowait
  r(1) = usleep(1000000) + 1
  !$omp end target
  !$omp end task
  !$omp end masked
  !$omp barrier
  !$omp masked
  call expect(r(1) == 1, 'the barrier did not wait')
  !$omp end masked
  !$omp end parallel
  print *, 'PASS'
end program

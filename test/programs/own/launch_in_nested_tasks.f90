! The launching task's creator has returned, and its frame is gone.
! The taskgroup is the wait: libomp's barriers miss a deferred target whose launching task has ended.
include 'support.inc'
program launch_in_nested_tasks
  use support
  implicit none
  integer :: seen(4), k
  !$omp parallel num_threads(2)
  !$omp single
  !$omp taskgroup
  do k = 1, 4
    call spawn(seen(k), k)
    call scribble()
  end do
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  call expect(all(seen == [10, 20, 30, 40]), 'values')
  print *, 'PASS'
contains
  subroutine spawn(seen, k)
    integer :: seen, k, factor
    factor = k
    !$omp task default(shared) firstprivate(factor)
    if (usleep(20000) /= 0) factor = 0
    !$omp target nowait map(from: seen)
    seen = 10 * factor
    !$omp end target
    factor = -1
    !$omp end task
  end subroutine
end program

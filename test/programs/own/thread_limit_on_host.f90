! A target keeps to its thread_limit on the host too, and the code after it has no limit.
! env: OMP_NUM_THREADS=6 KMP_TEAMS_THREAD_LIMIT=6
! modes: fallback host
! levels: -O0 -O2
program thread_limit_on_host
  use omp_lib
  implicit none
  integer :: threads, limit, sizes(8), i
  limit = 3
  !$omp target thread_limit(limit) map(from: threads)
  call count_threads(threads)
  !$omp end target
  if (threads /= 3) error stop 'FAIL: a region in a routine'
  !$omp target thread_limit(2) nowait
  !$omp parallel do num_threads(5)
  do i = 1, 8
    sizes(i) = omp_get_num_threads()
  end do
  !$omp end target
  !$omp taskwait
  if (any(sizes > 2)) error stop 'FAIL: deferred'
  !$omp target teams distribute parallel do num_teams(1) thread_limit(limit - 2)
  do i = 1, 8
    sizes(i) = omp_get_num_threads()
  end do
  if (any(sizes /= 1)) error stop 'FAIL: teams'
  !$omp target thread_limit(1) map(from: threads)
  !$omp teams num_teams(1) thread_limit(limit)
  call count_threads(threads)
  !$omp end teams
  !$omp end target
  if (threads /= 1) error stop 'FAIL: two limits'
  call count_threads(threads)
  if (threads /= 6 .or. omp_get_thread_limit() < 6) error stop 'FAIL: the limit has stayed'
  print *, 'PASS'
contains
  subroutine count_threads(threads)
    !$omp declare target
    integer :: threads
    !$omp parallel
    !$omp single
    threads = omp_get_num_threads()
    !$omp end single
    !$omp end parallel
  end subroutine
end program

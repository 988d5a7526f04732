program deferred_width
  use omp_lib
  implicit none
  integer :: direct, deferred
  !$omp target parallel map(from: direct)
  if (omp_get_thread_num() == 0) direct = omp_get_num_threads()
  !$omp end target parallel
  !$omp target parallel map(from: deferred) nowait
  if (omp_get_thread_num() == 0) deferred = omp_get_num_threads()
  !$omp end target parallel
  !$omp taskwait
  print '(2(a, i0))', 'direct ', direct, ' deferred ', deferred
  print '(a, 2l2)', 'by the cores', direct == omp_get_num_procs(), deferred == max(1, omp_get_num_procs() - 1)
end program

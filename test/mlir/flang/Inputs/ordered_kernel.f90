program ordered_kernel
  use omp_lib
  integer :: digits, threads
  digits = 0
  !$omp target parallel nowait map(tofrom: digits) map(from: threads)
  call count_in_order(digits)
  !$omp single
  threads = omp_get_num_threads()
  !$omp end single
  !$omp end target parallel
  !$omp taskwait
  print '(a, i0, a, i0)', 'threads ', threads, ' order ', digits
end program

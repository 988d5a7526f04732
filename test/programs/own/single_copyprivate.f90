! `single copyprivate` in a kernel gives its value to each thread.
! levels: -O0
! modes: device
program single_copyprivate
  implicit none
  integer :: k, seen
  !$omp target parallel num_threads(2) private(k) map(from: seen)
  k = 0
  !$omp single
  k = 7
  !$omp end single copyprivate(k)
  !$omp masked
  seen = k
  !$omp end masked
  !$omp end target parallel
  if (seen /= 7) error stop 'FAIL'
  print *, 'PASS'
end program

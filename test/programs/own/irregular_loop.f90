! A launch in a loop made of exit, cycle and goto, with a second launch that shares its variables.
include 'support.inc'
program irregular_loop
  use support
  implicit none
  integer :: first(9), second(9), k
  integer, allocatable :: values(:)
  first = 0; second = 0; k = 0
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
10 k = k + 1
  values = spread(k, 1, k)
  if (mod(k, 3) == 0) goto 20
  !$omp target nowait firstprivate(values) map(from: first(k:k)) depend(in: gate)
  first(k) = sum(values)
  !$omp end target
  if (k == 8) goto 30
20 values = -values
  !$omp target nowait firstprivate(values) map(from: second(k:k)) depend(in: gate)
  second(k) = sum(values)
  !$omp end target
  goto 10
30 deallocate(values)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(first == [1, 4, 0, 16, 25, 0, 49, 64, 0]), 'first launch')
  call expect(all(second == [-1, -4, -9, -16, -25, -36, -49, 0, 0]), 'second launch')
  print *, 'PASS'
end program

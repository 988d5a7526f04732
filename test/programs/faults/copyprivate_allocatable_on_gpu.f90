! `copyprivate` of an allocatable gives each thread of a kernel its values.
! levels: -O2
! modes: host
! flags: --offload-arch=sm_90
! fails: compile error: on a GPU, `copyprivate` takes no dummy, no allocatable
program copyprivate_allocatable_on_gpu
  implicit none
  integer, allocatable :: k
  integer :: seen
  allocate(k)
  !$omp target parallel private(k) map(from: seen)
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

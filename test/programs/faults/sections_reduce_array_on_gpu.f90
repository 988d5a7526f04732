! `sections` in a kernel reduces an array.
! levels: -O2
! modes: host
! flags: --offload-arch=sm_90
! fails: compile error: on a GPU, this construct cannot reduce an array
program p
  integer :: h(4)
  h = 0
  !$omp target parallel map(h)
  !$omp sections reduction(+: h)
  !$omp section
  h(1) = h(1) + 1
  !$omp section
  h(2) = h(2) + 2
  !$omp end sections
  !$omp end target parallel
  if (any(h /= [1, 2, 0, 0])) error stop 'FAIL'
  print *, 'PASS'
end program

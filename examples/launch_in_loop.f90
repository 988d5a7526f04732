! Each deferred kernel must see `weights` as it was at its own launch.
program launch_in_loop
  implicit none
  integer, allocatable :: weights(:)
  integer :: totals(4), k
  allocate(weights(1000))
  do k = 1, 4
    weights = k
    !$omp target nowait firstprivate(weights) map(from: totals(k:k))
    totals(k) = sum(weights)
    !$omp end target
  end do
  !$omp taskwait
  print *, totals
  if (any(totals /= [1000, 2000, 3000, 4000])) error stop 'FAIL'
  print *, 'PASS'
end program

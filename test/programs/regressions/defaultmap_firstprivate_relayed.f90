! defaultmap(firstprivate) holds for an array that has come through two modules.
module state
  integer :: table(4)
end module
module middle
  use state
end module
program defaultmap_firstprivate_relayed
  use middle
  integer :: r
  table = 1
  !$omp target defaultmap(firstprivate: aggregate) map(from: r)
  table(1) = 5
  r = table(2)
  !$omp end target
  if (r /= 1 .or. table(1) /= 1) error stop 'FAIL'
  print *, 'PASS'
end program

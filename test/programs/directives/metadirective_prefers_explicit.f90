! Of two conditions that hold, one with a variant comes before one without.
! maps-nothing: it has no target
program metadirective_prefers_explicit
  implicit none
  integer :: own
  own = 1
  !$omp begin metadirective when(user={condition(.true.)}:) when(user={condition(1 < 2)}: parallel private(own))
  own = 2
  !$omp end metadirective
  if (own /= 1) error stop 'FAIL'
  print *, 'PASS'
end program

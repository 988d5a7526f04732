! Under unified shared memory, a kernel sees the host's value of a `declare target` variable.
! maps-nothing: memory is unified
! early: omp-repair-unified-variables
! modes: device host
module knobs
  implicit none
  !$omp requires unified_shared_memory
  integer :: gain(2) = 1
  !$omp declare target(gain)
end module
program declared_under_unified_memory
  use knobs
  implicit none
  integer :: seen
  gain = 5
  !$omp target map(from: seen)
  seen = gain(1)
  !$omp end target
  if (seen /= 5) error stop 'FAIL'
  print *, 'PASS'
end program

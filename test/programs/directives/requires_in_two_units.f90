! A main program may repeat its module's `requires`, though the module has a target earlier in the file.
! maps-nothing: memory is unified
module field_ops
  implicit none
  !$omp requires unified_shared_memory
contains
  subroutine halve(u)
    real :: u(6)
    !$omp target map(tofrom: u)
    u = u / 2
    !$omp end target
  end subroutine
end module
program requires_in_two_units
  use field_ops
  implicit none
  !$omp requires unified_shared_memory
  real :: u(6)
  u = 9
  call halve(u)
  if (any(u /= 4.5)) error stop 'FAIL'
  print *, 'PASS'
end program

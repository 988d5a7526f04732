! A saved `declare target` scalar of a procedure keeps its value on the device between kernels.
! modes: device
! maps-nothing: the variable is on the device from the start
module counters
  implicit none
contains
  integer function advance(by)
    integer, value :: by
    integer, save :: total = 10
    !$omp declare target(total)
    !$omp target
    total = total + by
    !$omp end target
    !$omp target update from(total)
    advance = total
    total = -1
  end function
end module
program declared_saved_counter
  use counters
  implicit none
  if (advance(1) /= 11) error stop 'FAIL'
  if (advance(4) /= 15) error stop 'FAIL'
  print *, 'PASS'
end program

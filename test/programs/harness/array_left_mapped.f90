! The harness sees an array that is never unmapped, beside one that is.
! modes: device
! fails: left mapped: Size=492,
program array_left_mapped
  implicit none
  integer :: left(123), taken(50)
  left = 1
  taken = 2
  !$omp target enter data map(to: left)
  !$omp target map(tofrom: taken)
  taken(1) = left(1)
  !$omp end target
  if (sum(taken) /= 99) error stop 'FAIL'
  print *, 'PASS'
end program

! Two elements of one array may be reduced with different operators.
! levels: -O0
! modes: device
! fails: compile error: flang reduces all parts of 'results' with one operator
program two_operators_on_one_array
  implicit none
  integer :: results(2), i
  results = 0
  !$omp target teams distribute reduction(+: results(1)) reduction(max: results(2))
  do i = 1, 10
    results(1) = results(1) + i
    results(2) = max(results(2), i)
  end do
  if (any(results /= [55, 10])) error stop 'FAIL'
  print *, 'PASS'
end program

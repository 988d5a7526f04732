! An update of a row compiles at flang's default version of OpenMP.
! levels: -O0
! modes: device
! fails: compile error: Reference to 'a' must be a contiguous object
! flags: -fopenmp-version=31
program update_of_row_by_default
  implicit none
  integer :: a(2, 2)
  a = 1
  !$omp target data map(to: a)
  a = 2
  !$omp target update from(a(1, :))
  !$omp end target data
  if (any(a(1, :) /= 1) .or. any(a(2, :) /= 2)) error stop 'FAIL'
  print *, 'PASS'
end program

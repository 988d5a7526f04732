! An update of a section with no elements moves none.
program constant_empty_section
  implicit none
  integer :: a(4)
  a = 1
  !$omp target data map(to: a)
  a = 2
  !$omp target update from(a(1:0))
  !$omp end target data
  if (any(a /= 2)) error stop 'FAIL'
  print *, 'PASS'
end program

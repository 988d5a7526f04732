! A target maps a common block of arrays by its name.
! early: omp-repair-outer-values
program common_block_by_name
  implicit none
  integer :: a(4), b(4)
  common /c/ a, b
  a = 1
  b = 2
  !$omp target map(tofrom: /c/)
  a(1) = b(2)
  b(4) = a(2) + 6
  !$omp end target
  if (sum(a) /= 5 .or. sum(b) /= 13) error stop 'FAIL'
  print *, 'PASS'
end program

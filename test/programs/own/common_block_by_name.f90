! A target maps a common block of arrays by its name.
! levels: -O0
! modes: device
! fails: compile error: 'fir.shape' op using value defined outside the region
program common_block_by_name
  implicit none
  integer :: a(4), b(4)
  common /c/ a, b
  a = 1
  b = 2
  !$omp target map(tofrom: /c/)
  a(1) = b(2)
  !$omp end target
  if (sum(a) /= 5) error stop 'FAIL'
  print *, 'PASS'
end program

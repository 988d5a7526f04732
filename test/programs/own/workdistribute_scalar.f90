! A mapped scalar that `workdistribute` assigns comes back.
! levels: -O0
! modes: device fallback
! flags: -fopenmp-version=60
program workdistribute_scalar
  implicit none
  real :: a(10), s
  a = 1
  s = 0
  !$omp target teams workdistribute map(tofrom: a, s)
  a = a + 1
  s = 7
  !$omp end target teams workdistribute
  if (s /= 7 .or. any(a /= 2)) error stop 'FAIL'
  print *, 'PASS'
end program

! The statements of a `workdistribute` see each other's scalars and elements, and each runs once.
! flags: -fopenmp-version=60
! env: KMP_TEAMS_THREAD_LIMIT=4
! levels: -O2
program workdistribute_with_scalars
  implicit none
  real :: a(10), b(10), s
  a = 1; b = 0; s = 3
  !$omp target teams workdistribute map(tofrom: a, b, s)
  a = a + 1
  s = s + a(2)
  b(1) = s
  a = a*s
  !$omp end target teams workdistribute
  if (s /= 5 .or. b(1) /= 5 .or. any(a /= 10)) error stop 1
  !$omp target teams workdistribute map(tofrom: a, b)
  a = a + 1
  b = a(3)
  !$omp end target teams workdistribute
  if (any(b /= 11)) error stop 2
  !$omp teams workdistribute num_teams(2)
  s = s + 1
  a = a + s
  !$omp end teams workdistribute
  if (s /= 6 .or. any(a /= 17)) error stop 3
  print *, 'PASS'
end program

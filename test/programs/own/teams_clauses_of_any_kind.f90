! num_teams and thread_limit take integers of any kind, on a target and without one.
program teams_clauses_of_any_kind
  use omp_lib
  implicit none
  integer(8) :: wide
  integer(2) :: narrow
  integer :: teams, i, sizes(10)
  wide = 2; narrow = 1
  !$omp target teams num_teams(wide) thread_limit(wide) map(from: teams)
  if (omp_get_team_num() == 0) teams = omp_get_num_teams()
  !$omp end target teams
  if (teams < 1 .or. teams > 2) error stop 'FAIL: a variable'
  !$omp target teams distribute parallel do num_teams(1_8) thread_limit(narrow) num_threads(wide)
  do i = 1, 10
    sizes(i) = omp_get_num_teams() * omp_get_num_threads()
  end do
  if (any(sizes /= 1)) error stop 'FAIL: a constant'
  !$omp target map(from: teams)
  !$omp teams num_teams(narrow) thread_limit(1_8)
  teams = omp_get_num_teams()
  !$omp end teams
  !$omp end target
  if (teams /= 1) error stop 'FAIL: separate directives'
  teams = 0
  !$omp teams num_teams(wide - 1) thread_limit(narrow)
  teams = omp_get_num_teams()
  !$omp end teams
  if (teams /= 1) error stop 'FAIL: no target'
  print *, 'PASS'
end program

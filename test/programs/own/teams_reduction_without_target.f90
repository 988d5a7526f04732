! Each team of the host has its own partial result of a reduction.
! levels: -O0
! modes: host
! env: KMP_TEAMS_THREAD_LIMIT=4
program teams_reduction_without_target
  use omp_lib
  implicit none
  integer :: leaders, teams
  leaders = 0
  !$omp teams num_teams(2) reduction(+:leaders)
  leaders = 1
  if (omp_get_team_num() == 0) teams = omp_get_num_teams()
  !$omp end teams
  if (leaders /= teams) error stop 'FAIL'
  print '(a)', 'PASS'
end program

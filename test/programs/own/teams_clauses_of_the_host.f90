! The host evaluates num_teams and thread_limit of a target teams, whatever the device's copies of their variables hold.
! modes: device
program teams_clauses_of_the_host
  use omp_lib
  implicit none
  integer :: few, teams(8), threads(8), i
  few = 100
  !$omp target enter data map(to: few)
  few = 1
  !$omp target teams distribute parallel do num_teams(few) thread_limit(few) map(alloc: few)
  do i = 1, 8
    teams(i) = omp_get_num_teams()
    threads(i) = omp_get_num_threads()
  end do
  if (any(teams /= 1) .or. any(threads /= 1)) error stop 'FAIL: resident'
  !$omp target exit data map(delete: few)

  teams = 0
  !$omp target teams distribute num_teams(few) map(alloc: few) map(tofrom: teams) nowait
  do i = 1, 8
    teams(i) = omp_get_num_teams()
  end do
  !$omp taskwait
  if (any(teams /= 1)) error stop 'FAIL: never written'
  print *, 'PASS'
end program

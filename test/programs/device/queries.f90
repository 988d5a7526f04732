! The routines of omp_lib answer for the device, under either name, and what a kernel sets stays in it.
! modes: device
! levels: -O0 -O2 -g
! env: OMP_NUM_THREADS=6
program queries
  use omp_lib
  implicit none
  integer :: got(14), sizes(3), i, teams, limit
  !$omp parallel num_threads(2)
  !$omp masked filter(1)
  !$omp target device(2) map(from: got)
  got(1:4) = [omp_get_level(), omp_get_active_level(), omp_get_team_size(0), omp_get_ancestor_thread_num(0)]
  got(5:7) = [omp_get_team_size(1), merge(1, 0, omp_in_parallel()), omp_get_max_threads()]
  call omp_set_num_threads(3)
  call omp_set_max_active_levels(2)
  !$omp parallel
  !$omp masked filter(2)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) then
    got(8:11) = [omp_get_active_level(), omp_get_team_size(1), omp_get_ancestor_thread_num(1), omp_get_device_num()]
    call without_omp_lib(got(12:14))
  end if
  !$omp end parallel
  !$omp end masked
  !$omp end parallel
  !$omp end target
  if (omp_get_max_threads() /= 6 .or. omp_get_max_active_levels() /= 1) error stop 'FAIL: the host has changed'
  !$omp end masked
  !$omp end parallel
  if (any(got /= [0, 0, 1, 0, -1, 0, 6, 2, 3, 2, 2, 2, 3, 2])) error stop 'FAIL: levels'

  call omp_set_num_threads(1)
  !$omp target teams distribute parallel do map(from: sizes)
  do i = 1, 1
    sizes(1:2) = [omp_get_num_teams(), omp_get_num_threads()]
  end do
  if (any(sizes(1:2) /= [1, 6])) error stop 'FAIL: one team of all threads'
  !$omp target teams distribute map(from: sizes)
  do i = 1, 1
    !$omp parallel
    sizes(1:2) = [omp_get_num_teams(), omp_get_num_threads()]
    !$omp end parallel
  end do
  if (any(sizes(1:2) /= [6, 1])) error stop 'FAIL: a team for each thread'

  teams = 2; limit = 2
  !$omp target teams distribute parallel do num_teams(teams) thread_limit(limit) num_threads(5) map(from: sizes)
  do i = 1, 1
    sizes = [omp_get_num_teams(), omp_get_num_threads(), omp_get_thread_limit()]
  end do
  if (any(sizes /= 2)) error stop 'FAIL: clauses of teams'
  !$omp target thread_limit(4) map(from: sizes)
  !$omp parallel
  sizes = [omp_get_num_teams(), omp_get_num_threads(), omp_get_thread_limit()]
  !$omp end parallel
  !$omp end target
  if (any(sizes /= [1, 4, 4])) error stop 'FAIL: thread_limit of a target'
  !$omp target thread_limit(limit) map(from: sizes)
  !$omp parallel num_threads(5)
  sizes = omp_get_num_threads()
  !$omp end parallel
  !$omp end target
  if (any(sizes > limit)) error stop 'FAIL: thread_limit of a target, from a variable'
  !$omp target teams distribute parallel do num_teams(3) if(teams: teams < 0) if(parallel: teams < 0) map(from: sizes)
  do i = 1, 1
    sizes(1:2) = [omp_get_num_teams(), omp_get_num_threads()]
  end do
  if (any(sizes(1:2) /= 1)) error stop 'FAIL: if'
  print *, 'PASS'
end program

subroutine without_omp_lib(got)
  !$omp declare target
  integer :: got(3)
  integer, external :: omp_get_level, omp_get_team_size, omp_get_device_num
  got = [omp_get_level(), omp_get_team_size(1), omp_get_device_num()]
end subroutine

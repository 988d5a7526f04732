! The routines of omp_lib answer in a kernel, under either name.
! modes: device
program queries
  use omp_lib
  implicit none
  integer :: outside(11), inside(7), plain(4), threads, devices
  real(8) :: times(3)
  devices = omp_get_num_devices()
  !$omp target map(from: outside, inside, plain, times, threads)
  times(1) = omp_get_wtime()
  outside(1) = omp_get_level()
  outside(2) = omp_get_active_level()
  outside(3) = omp_get_num_threads()
  outside(4) = omp_get_num_teams()
  outside(5) = omp_get_team_num()
  outside(6) = omp_get_device_num()
  outside(7) = merge(1, 0, omp_in_parallel())
  outside(8) = merge(1, 0, omp_is_initial_device())
  outside(9) = omp_get_num_devices()
  outside(10) = min(omp_get_num_procs(), omp_get_max_threads(), omp_get_thread_limit(), omp_get_max_active_levels(), &
                    omp_get_supported_active_levels(), 1)
  outside(11) = min(omp_get_max_teams(), omp_get_teams_thread_limit(), omp_get_max_task_priority(), 0)
  !$omp parallel
  if (omp_get_thread_num() == omp_get_num_threads() - 1) then
    threads = omp_get_num_threads()
    inside(1) = omp_get_level()
    inside(2) = omp_get_active_level()
    inside(3) = omp_get_team_size(0)
    inside(4) = omp_get_team_size(1)
    inside(5) = omp_get_team_size(2)
    inside(6) = omp_get_ancestor_thread_num(1)
    inside(7) = merge(1, 0, omp_in_parallel())
    call without_omp_lib(plain)
  end if
  !$omp end parallel
  times(2) = omp_get_wtime()
  times(3) = omp_get_wtick()
  !$omp end target
  if (any(outside /= [0, 0, 1, 1, 0, 0, 0, 0, devices, 1, 0])) error stop 'FAIL: in serial code'
  if (any(inside /= [1, min(threads - 1, 1), 1, threads, -1, threads - 1, min(threads - 1, 1)])) error stop 'FAIL: in a region'
  if (any(plain /= [1, threads, threads - 1, threads])) error stop 'FAIL: without omp_lib'
  if (times(2) < times(1) .or. times(3) <= 0) error stop 'FAIL: the clock'
  print *, 'PASS'
end program

subroutine without_omp_lib(got)
  !$omp declare target
  integer :: got(4)
  integer, external :: omp_get_level, omp_get_team_size, omp_get_thread_num, omp_get_num_threads
  got(1) = omp_get_level()
  got(2) = omp_get_team_size(1)
  got(3) = omp_get_thread_num()
  got(4) = omp_get_num_threads()
end subroutine

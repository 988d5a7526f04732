! Each iteration runs once, on the thread and team that the chunks name. An ordered loop keeps its order.
! modes: device
program chunks
  use omp_lib
  implicit none
  integer, parameter :: n = 403
  integer :: visits(n), thread(n), team(n), threads, teams, chunk, next, last, i, j
  integer(8) :: wide, long
  visits = 0; chunk = 3; long = 2_8**40

  !$omp target parallel do schedule(static, chunk) map(from: threads) lastprivate(last) map(from: last)
  do i = 1, n
    visits(i) = visits(i) + 1
    thread(i) = omp_get_thread_num()
    if (i == 1) threads = omp_get_num_threads()
    last = i
  end do
  if (any(thread /= [(mod(i / 3, threads), i = 0, n - 1)]) .or. last /= n) error stop 'FAIL: threads'

  !$omp target teams distribute num_teams(3) dist_schedule(static, 7) map(from: teams)
  do wide = 1, n
    visits(wide) = visits(wide) + 1
    team(wide) = omp_get_team_num()
    if (wide == 1) teams = omp_get_num_teams()
  end do
  if (any(team /= [(mod(i / 7, teams), i = 0, n - 1)])) error stop 'FAIL: teams'

  !$omp target teams distribute parallel do collapse(2) num_teams(2) dist_schedule(static, 50) schedule(static, chunk + 1) &
  !$omp map(from: teams, threads)
  do j = 0, 12
    do i = 1, 31
      visits(31 * j + i) = visits(31 * j + i) + 1
      team(31 * j + i) = omp_get_team_num()
      thread(31 * j + i) = omp_get_thread_num()
      if (i + j == 1) teams = omp_get_num_teams()
      if (i + j == 1) threads = omp_get_num_threads()
    end do
  end do
  if (any(team /= [(mod(i / 50, teams), i = 0, n - 1)])) error stop 'FAIL: teams of a combined loop'
  if (any(thread /= [(mod(mod(i, 50) / 4, threads), i = 0, n - 1)])) error stop 'FAIL: threads of a combined loop'

  !$omp target teams distribute parallel do simd schedule(dynamic, 5)
  do i = n, 1, -1
    visits(i) = visits(i) + 1
  end do
  !$omp target parallel do schedule(static, long)
  do i = 1, n
    visits(i) = visits(i) + 1
  end do
  !$omp target teams distribute parallel do dist_schedule(static, chunk)
  do i = 1, chunk - 3
    visits(i) = -1
  end do
  if (any(visits /= 5)) error stop 'FAIL: an iteration ran twice or never'

  next = 0
  !$omp target parallel do ordered map(tofrom: next)
  do i = 1, n
    !$omp ordered
    next = next + 1
    thread(next) = i
    !$omp end ordered
  end do
  if (any(thread /= [(i, i = 1, n)])) error stop 'FAIL: ordered'
  print *, 'PASS'
end program

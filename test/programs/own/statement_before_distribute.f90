! Each team runs a statement once, before a `distribute` with a parallel loop inside, in a deferred target.
program statement_before_distribute
  use omp_lib
  implicit none
  integer :: visits(0:3), a(6, 8), i, j, n
  visits = 0
  n = 8
  !$omp target teams num_teams(4) map(tofrom: visits) map(from: a) nowait
  visits(omp_get_team_num()) = visits(omp_get_team_num()) + 1
  !$omp distribute
  do j = 1, n
    !$omp parallel do
    do i = 1, 6
      a(i, j) = i * j
    end do
  end do
  !$omp end target teams
  !$omp taskwait
  if (visits(0) /= 1 .or. any(visits > 1) .or. sum(a) /= 21 * 36) error stop 'FAIL'
  print *, 'PASS'
end program

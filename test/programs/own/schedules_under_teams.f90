! Each iteration runs once under any `schedule` and `dist_schedule`, for any number of teams and of iterations.
! env: KMP_TEAMS_THREAD_LIMIT=6
module sweeps
  implicit none
contains
  subroutine sweep(n, teams, chunk)
    integer :: n, teams, chunk, hits(n), i, total
    integer(8) :: j, k
    hits = 0
    !$omp target teams distribute parallel do num_teams(teams) schedule(static, 3)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) schedule(dynamic, chunk)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) schedule(guided) dist_schedule(static, chunk)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) dist_schedule(static, 5)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) dist_schedule(static)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) schedule(static, chunk) dist_schedule(static)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) schedule(auto)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do num_teams(teams) schedule(runtime) dist_schedule(static, 1000)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do simd num_teams(teams) schedule(static, 2) dist_schedule(static, 8)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute num_teams(teams) dist_schedule(static, chunk)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute num_teams(teams) dist_schedule(static)
    do i = 1, n
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    if (any(hits /= 11)) error stop 1
    total = 0
    !$omp target teams distribute parallel do collapse(2) num_teams(teams) reduction(+: total) &
    !$omp schedule(static, 2) dist_schedule(static, 3)
    do j = n, 1, -1
      do k = 1, 3
        total = total + int(j*k)
      end do
    end do
    if (total /= 3*n*(n + 1)) error stop 2
  end subroutine
end module

program schedules_under_teams
  use omp_lib
  use sweeps
  implicit none
  integer :: teams, owner(40), count, i
  do teams = 1, 3
    call sweep(0, teams, 4)
    call sweep(2, teams, 1)
    call sweep(53, teams, 7)
  end do
  !$omp teams distribute parallel do num_teams(2) dist_schedule(static, 4) schedule(dynamic)
  do i = 0, 39
    owner(i + 1) = omp_get_team_num()
    if (i == 0) count = omp_get_num_teams()
  end do
  if (any(owner /= [(mod(i/4, count), i = 0, 39)])) error stop 3
  print *, 'PASS'
end program

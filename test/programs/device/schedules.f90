! Each schedule runs every iteration once, and the static ones give it to the thread and team that OpenMP names.
! modes: device
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4 OMP_SCHEDULE=static,5
program schedules
  use omp_lib
  implicit none
  integer, parameter :: n = 203
  integer :: visits(n, 8), owner(n, 4), order(n), i, j, chunk, next, last, none
  integer(8) :: wide
  visits = 0; chunk = 3; next = 0; none = 0
  !$omp target map(tofrom: visits, next, last) map(from: owner, order)
  !$omp parallel
  !$omp do schedule(static, chunk)
  do i = 1, n
    visits(i, 1) = visits(i, 1) + 1
    owner(i, 1) = omp_get_thread_num()
  end do
  !$omp end do nowait
  !$omp do schedule(dynamic, chunk) lastprivate(last)
  do i = n, 1, -1
    visits(i, 2) = visits(i, 2) + 1
    last = i
  end do
  !$omp do schedule(guided)
  do wide = 1, n
    visits(wide, 3) = visits(wide, 3) + 1
  end do
  !$omp do schedule(runtime)
  do i = 1, n
    visits(i, 4) = visits(i, 4) + 1
    owner(i, 2) = omp_get_thread_num()
  end do
  !$omp do schedule(auto) collapse(2)
  do j = 5, 6
    do i = 1, n
      visits(i, j) = visits(i, j) + 1
    end do
  end do
  !$omp do schedule(dynamic)
  do i = 1, none
    visits(i, 1) = -1
  end do
  !$omp do ordered schedule(dynamic, 2)
  do i = 1, n
    if (mod(i, 3) == 0) cycle
    !$omp ordered
    next = next + 1
    order(next) = i
    !$omp end ordered
  end do
  !$omp end parallel
  !$omp end target

  !$omp target teams distribute num_teams(chunk) dist_schedule(static, 7) map(tofrom: visits, owner)
  do i = 1, n
    visits(i, 7) = visits(i, 7) + 1
    owner(i, 3) = omp_get_team_num()
  end do
  !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, 20) schedule(dynamic) map(tofrom: visits, owner)
  do i = 1, n
    visits(i, 8) = visits(i, 8) + 1
    owner(i, 4) = omp_get_team_num()
  end do

  if (any(visits /= 1)) error stop 'FAIL: an iteration ran twice or never'
  if (any(owner(:, 1) /= [(mod(i/3, 4), i = 0, n - 1)])) error stop 'FAIL: static chunks'
  if (any(owner(:, 2) /= [(mod(i/5, 4), i = 0, n - 1)])) error stop 'FAIL: OMP_SCHEDULE'
  if (any(owner(:, 3) /= [(mod(i/7, 3), i = 0, n - 1)])) error stop 'FAIL: chunks of teams'
  if (any(owner(:, 4) /= [(mod(i/20, 2), i = 0, n - 1)])) error stop 'FAIL: chunks of teams with threads'
  if (last /= 1) error stop 'FAIL: lastprivate'
  if (any(order(:next) /= pack([(i, i = 1, n)], [(mod(i, 3) /= 0, i = 1, n)]))) error stop 'FAIL: ordered'
  print *, 'PASS'
end program

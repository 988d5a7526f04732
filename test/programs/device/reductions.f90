! Reductions gather every thread of every team, at either level and at both.
! modes: device
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
program reductions
  implicit none
  integer, parameter :: n = 60
  integer :: i, j, teams, total, largest, row, counts(3), round
  do round = 1, 20
    do teams = 1, 7, 2
      total = 0; largest = 0; counts = 0
      !$omp target teams distribute parallel do num_teams(teams) num_threads(3) reduction(+: total, counts) reduction(max: largest)
      do i = 1, n
        total = total + i
        largest = max(largest, i)
        counts(mod(i, 3) + 1) = counts(mod(i, 3) + 1) + 1
      end do
      if (total /= n*(n + 1)/2 .or. largest /= n .or. any(counts /= n/3)) error stop 'FAIL: combined'
    end do

    total = 0
    !$omp target teams distribute reduction(+: total) private(row)
    do j = 1, 8
      row = 0
      !$omp parallel do num_threads(2) reduction(+: row)
      do i = 1, n
        row = row + j
      end do
      total = total + row
    end do
    if (total /= 36*n) error stop 'FAIL: nested'

    total = 0
    !$omp target teams num_teams(5) reduction(+: total)
    !$omp parallel num_threads(2) reduction(+: total)
    total = total + 1
    !$omp end parallel
    !$omp end target teams
    if (total /= 10) error stop 'FAIL: regions'
  end do

  total = 0
  !$omp target teams distribute parallel do num_teams(20000) thread_limit(128) num_threads(128) reduction(+: total)
  do i = 1, 30000
    total = total + 1
  end do
  if (total /= 30000) error stop 'FAIL: sized for a GPU'
  print *, 'PASS'
end program

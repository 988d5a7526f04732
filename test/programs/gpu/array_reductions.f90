! Arrays and their sections are reduced on any construct, beside scalars.
! flags: -g
program array_reductions
  implicit none
  integer :: counts(0:4), rows(3, 4), total, i, j, seen
  real(8) :: tops(3, 2)
  logical :: fine(4)
  counts = 1; total = 0; tops = -1; fine = .true.
  !$omp target teams distribute parallel do reduction(+: counts, total) reduction(max: tops(2:3, 2)) &
  !$omp reduction(.and.: fine(3))
  do i = 1, 1000
    counts(mod(i, 5)) = counts(mod(i, 5)) + 1
    tops(2 + mod(i, 2), 2) = max(tops(2 + mod(i, 2), 2), real(i, 8))
    fine(3) = fine(3) .and. i /= 500
    total = total + 1
  end do
  if (any(counts /= 201) .or. total /= 1000 .or. any(tops(2:3, 2) /= [1000, 999]) .or. count(tops == -1) /= 4) error stop 1
  if (fine(3) .or. count(fine) /= 3) error stop 2

  counts = 0
  !$omp target teams distribute reduction(+: counts(1:2)) num_teams(3)
  do i = 1, 10
    counts(1) = counts(1) + 1
    !$omp parallel do reduction(+: counts(1:2))
    do j = 1, 50
      counts(2) = counts(2) + 1
    end do
  end do
  if (any(counts /= [0, 10, 500, 0, 0])) error stop 3

  rows = 0
  !$omp target parallel map(tofrom: rows) map(from: seen)
  !$omp do simd reduction(+: rows)
  do i = 1, 300
    rows(2, 3) = rows(2, 3) + 2
  end do
  !$omp masked
  seen = rows(2, 3)
  !$omp end masked
  !$omp end target parallel
  if (seen /= 600 .or. sum(rows) /= 600) error stop 4

  counts = 0
  !$omp target parallel reduction(ior: counts(4))
  counts(4) = ior(counts(4), 6)
  !$omp end target parallel
  if (any(counts /= [0, 0, 0, 0, 6])) error stop 5
  print *, 'PASS'
end program

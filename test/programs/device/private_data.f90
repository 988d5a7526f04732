! Each team and thread has its own private and firstprivate data, deferred or not.
! modes: device
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
program private_data
  implicit none
  integer, parameter :: n = 2000, m = 24
  type pair
    integer :: first
    integer, allocatable :: rest(:)
  end type
  integer, allocatable :: seed(:), work(:)
  integer :: got(n, 8), fixed(m), i, j, k, scalar
  type(pair) :: record
  seed = [(k, k = 1, m)]; work = seed; fixed = seed; scalar = 5
  record = pair(1, seed)
  got = -1

  !$omp target teams distribute parallel do private(work, fixed) firstprivate(seed)
  do i = 1, n
    work = seed + i; fixed = work
    got(i, 1) = sum(fixed - seed)/m
  end do
  !$omp target teams distribute private(work, scalar) firstprivate(fixed)
  do i = 1, n
    scalar = i
    work = fixed + scalar
    fixed = work
    got(i, 2) = sum(fixed - seed)/m
    fixed = fixed - scalar
  end do
  !$omp target teams distribute parallel do num_teams(2) firstprivate(work, scalar) nowait map(tofrom: got(:, 3))
  do i = 1, n
    work = work + i; scalar = scalar + i
    got(i, 3) = (sum(work - seed) + scalar - 5)/(m + 1)
    work = work - i; scalar = scalar - i
  end do
  !$omp taskwait
  !$omp target teams num_teams(4) firstprivate(work)
  !$omp distribute
  do j = 0, n - 1, 100
    work = work + j
    !$omp parallel do num_threads(2) firstprivate(fixed)
    do i = 1, 100
      fixed = fixed + i
      got(j + i, 4) = sum(work + fixed - 2*seed)/m
      fixed = fixed - i
    end do
    work = work - j
  end do
  !$omp end target teams
  !$omp target teams distribute parallel do firstprivate(record)
  do i = 1, n
    record%first = i
    record%rest(2) = i
    got(i, 5) = (record%first + record%rest(2))/2*record%rest(1)
  end do
  call on_dummies(got(:, 6), work)
  !$omp target teams loop private(fixed)
  do i = 1, n
    do k = 1, m
      fixed(k) = i
    end do
    got(i, 7) = sum(fixed)/m
  end do
  ! As on a GPU, a scalar in no clause is each team's own.
  !$omp target teams distribute
  do i = 1, n
    scalar = 0
    do k = 1, i
      scalar = scalar + 1
    end do
    got(i, 8) = scalar
  end do

  do k = 1, 8
    if (any(got(:, k) /= [(i, i = 1, n)])) print *, 'FAIL: kernel', k
  end do
  if (any(got /= spread([(i, i = 1, n)], 2, 8))) error stop
  if (any(work /= seed) .or. any(fixed /= seed)) error stop 'FAIL: an original has changed'
  print *, 'PASS'
contains
  subroutine on_dummies(answers, start)
    integer :: answers(:), start(:), automatic(size(start)), i
    !$omp target teams distribute firstprivate(start) private(automatic)
    do i = 1, size(answers)
      automatic = start
      start = i
      answers(i) = sum(start)/size(start)
      start = automatic
    end do
  end subroutine
end program

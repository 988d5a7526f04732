! Temporaries in no clause are read back as written in kernels of several loops, and a scalar that is meant to be
! shared still is.
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
program temporaries_of_two_levels
  implicit none
  integer, parameter :: n = 4096, m = 8
  real(8), allocatable :: field(:, :), moments(:, :, :)
  real(8) :: shifted, doubled, row
  integer :: i, j, found, seen, kept(n)
  allocate(field(n, m), moments(n, m, 2))
  field = reshape([(i, i = 1, n * m)], [n, m])

  !$omp target teams distribute
  do j = 1, m
    !$omp parallel do simd
    do i = 1, n
      shifted = field(i, j) + j
      doubled = 2 * field(i, j)
      moments(i, j, 1) = shifted * doubled
      moments(i, j, 2) = shifted + doubled
    end do
  end do
  call check('the threads of a team')

  !$omp target teams distribute parallel do
  do j = 1, m
    row = j
    !$omp simd
    do i = 1, n
      shifted = field(i, j) + row
      doubled = 2 * field(i, j)
      moments(i, j, 1) = shifted * doubled
      moments(i, j, 2) = shifted + doubled
    end do
  end do
  call check('the lanes of a thread')

  found = 0
  !$omp target map(from: seen, kept)
  !$omp parallel
  !$omp do
  do i = 1, n
    kept(i) = 0
    if (i == n) then
      found = 7
      kept(i) = found
    end if
  end do
  !$omp do
  do i = 1, n
    kept(i) = kept(i) + found
  end do
  !$omp end parallel
  seen = found
  !$omp end target
  if (seen /= 7 .or. any(kept(:n - 1) /= 7) .or. kept(n) /= 14) error stop 'FAIL: a shared scalar was lost'
  deallocate(field, moments)
  print *, 'PASS'
contains
  subroutine check(who)
    character(*) :: who
    integer :: j
    do j = 1, m
      if (any(moments(:, j, 1) /= (field(:, j) + j) * 2 * field(:, j)) .or. any(moments(:, j, 2) /= 3 * field(:, j) + j)) then
        error stop 'FAIL: ' // who // ' shared a temporary'
      end if
    end do
    moments = 0
  end subroutine
end program

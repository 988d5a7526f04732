! Temporaries in no clause that are read after other stores stay each iteration's own, on one thread too.
! levels: -O0 -O2
! env: OMP_NUM_THREADS=1
program temporaries_in_simd_lanes
  implicit none
  integer, parameter :: n = 64, m = 8
  real(8), allocatable :: field(:, :), moments(:, :, :)
  integer :: i, round
  allocate(field(n, m), moments(n, m, 2))
  field = reshape([(i, i = 1, n * m)], [n, m])
  do round = 1, 3
    call launch(field, moments, real(round, 8))
    !$omp taskwait
    if (any(moments(:, :, 1) /= (field + round) * (2 * field))) error stop 'FAIL: lanes shared a temporary'
    if (any(moments(:, :, 2) /= 3 * field + round)) error stop 'FAIL: lanes shared a temporary across a store'
  end do
  deallocate(field, moments)
  print *, 'PASS'
contains
  subroutine launch(field, moments, shift)
    real(8) :: field(n, m), moments(n, m, 2), shift, shifted, doubled
    integer :: i, j
    !$omp target teams distribute parallel do simd collapse(2) nowait
    do j = 1, m
      do i = 1, n
        shifted = field(i, j) + shift
        doubled = 2 * field(i, j)
        moments(i, j, 1) = shifted * doubled
        moments(i, j, 2) = shifted + doubled
      end do
    end do
  end subroutine
end program

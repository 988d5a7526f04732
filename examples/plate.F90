! Heat spreads from the edge of a plate. docs/walk-through.md changes this program with its three macros.
#ifndef EVERY
#define EVERY 1
#endif
program plate
  implicit none
  integer, parameter :: n = 200
  real(8), allocatable :: old(:, :), new(:, :)
  real(8) :: heat
  integer :: i, j, step
  allocate(old(n, n), new(n, n))
  old = 0; new = 0; old(:, 1) = 1; heat = 0
#ifdef REGION
  !$omp target data map(tofrom: old) map(alloc: new)
#endif
  do step = 1, 400
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
      end do
    end do
    !$omp target teams distribute parallel do collapse(2)
    do j = 2, n - 1
      do i = 2, n - 1
        old(i, j) = new(i, j)
      end do
    end do
    if (mod(step, EVERY) == 0) heat = sum(old); if (heat > 1d6) error stop 'unstable'
    if (step == 200) then
      old(:, 1) = 2
#ifdef UPDATE
      !$omp target update to(old(:, 1))
#endif
    end if
  end do
#ifdef REGION
  !$omp end target data
#endif
  print '(a, f0.3)', 'heat ', sum(old)
end program

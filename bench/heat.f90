! A time loop with implicit maps and no data region: heat flow with a pointer swap, a convergence test and a probe.
program heat
  implicit none
  integer, parameter :: n = 128, steps = 400
  real(8), pointer :: old(:, :), new(:, :), spare(:, :)
  real(8), allocatable :: rate(:, :), expected(:, :)
  real(8) :: change, probes
  integer :: i, j, step, taken
  allocate(old(n, n), new(n, n), rate(n, n))
  rate = 0.2d0
  old = 0
  old(1, :) = 1
  new = old
  expected = old
  probes = 0
  do step = 1, steps
    change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: change)
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = old(i, j) + rate(i, j) * (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1) - 4 * old(i, j))
        change = max(change, abs(new(i, j) - old(i, j)))
      end do
    end do
    spare => old; old => new; new => spare
    taken = step
    if (mod(step, 100) == 0) then
      probes = probes + old(4, n / 2)
    end if
    if (change < 1d-9) exit
  end do
  do step = 1, taken
    expected(2:n-1, 2:n-1) = 0.2d0 * (expected(2:n-1, 2:n-1) + expected(1:n-2, 2:n-1) + expected(3:n, 2:n-1) &
                                      + expected(2:n-1, 1:n-2) + expected(2:n-1, 3:n))
    if (mod(step, 100) == 0) probes = probes - expected(4, n / 2)
  end do
  if (.not. maxval(abs(old - expected)) < 1d-12) error stop 'FAIL: wrong field'
  if (.not. abs(probes) < 1d-12) error stop 'FAIL: wrong probes'
  deallocate(old, new, rate, expected)
  print *, 'PASS'
end program

! Ordinary Fortran with no OpenMP, for timing a compile.
subroutine relax(grid, n, sweeps, change)
  implicit none
  integer, intent(in) :: n, sweeps
  real(8), intent(inout) :: grid(n, n)
  real(8), intent(out) :: change
  real(8), allocatable :: old(:, :)
  integer :: sweep, i, j
  change = 0
  do sweep = 1, sweeps
    old = grid
    do j = 2, n - 1
      do i = 2, n - 1
        grid(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
      end do
    end do
    change = maxval(abs(grid - old))
  end do
end subroutine

! The host's own work in a file with no target: a stencil, a sparse product, a search and many calls of a small routine.
module work
  implicit none
contains
  subroutine relax(new, old)
    real(8) :: new(:, :), old(:, :)
    integer :: i, j
    do j = 2, size(old, 2) - 1
      do i = 2, size(old, 1) - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
      end do
    end do
  end subroutine

  subroutine multiply(n, starts, columns, entries, x, y)
    integer :: n, starts(n + 1), columns(*), row, k
    real(8) :: entries(*), x(n), y(n)
    do row = 1, n
      y(row) = 0
      do k = starts(row), starts(row + 1) - 1
        y(row) = y(row) + entries(k) * x(columns(k))
      end do
    end do
  end subroutine

  integer function place_of(key, table, n) result(low)
    integer :: key, n, table(n), high, middle
    low = 1
    high = n
    do while (low < high)
      middle = (low + high) / 2
      if (table(middle) < key) then
        low = middle + 1
      else
        high = middle
      end if
    end do
  end function
end module

program host_loops
  use work
  implicit none
  integer, parameter :: n = 4000, side = 100
  real(8), allocatable :: old(:, :), new(:, :), entries(:), x(:), y(:)
  integer, allocatable :: starts(:), columns(:)
  integer :: step, i
  integer(8) :: found
  allocate(old(side, side), new(side, side), entries(16 * n), x(n), y(n), source=1d0)
  starts = [(16 * i + 1, i = 0, n)]
  columns = [(mod(37 * i, n) + 1, i = 1, 16 * n)]
  found = 0
  do step = 1, 3000
    do i = 1, 5
      call relax(new, old)
      call relax(old, new)
    end do
    call multiply(n, starts, columns, entries, x, y)
    do i = 1, n, 2
      found = found + place_of(16 * i - 15, starts, n)
    end do
  end do
  if (any(old /= 1) .or. any(y /= 16) .or. found /= 3000_8 * (n / 2)**2) error stop 'FAIL'
  print *, 'PASS'
end program

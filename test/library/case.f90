  ! `b` is m by k, `c` is k by m, and `v` and `w` have m elements. `e` and `f` range over all magnitudes.
  ! `d` and `next` are two dimensions of `a`, and `n` is small and of either sign.
  subroutine case_@NUMBER@(a, b, c, v, w, s, e, f, ma, mv, flag, d, next, n, shifts, out, used)
    !$omp declare target
    integer :: d, next, n, shifts(:), used, i
    @TYPE@ :: a(:, :, :), b(:, :), c(:, :), v(:), w(:), s, e, f
    logical :: ma(:, :, :), mv(:), flag
    complex(8) :: out(room)
    @TYPE@, allocatable :: x(:, :), y(:), z(:)
    @TYPE@, pointer :: p(:), q(:)
    integer, allocatable :: at(:)
    integer :: positions(size(b, 2), 2)
    do i = 1, size(b, 2)
      positions(i, 1) = i
      positions(i, 2) = shifts(i)
    end do
    used = 0
    @STATEMENTS@
  end subroutine

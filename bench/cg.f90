! Conjugate gradients on a sparse Laplacian: each kernel is in a routine of its own, with implicit maps and no data region.
module sparse
  implicit none
contains
  subroutine multiply(first, column, entry, x, y)
    integer, intent(in) :: first(:), column(:)
    real(8), intent(in) :: entry(:), x(:)
    real(8), intent(out) :: y(:)
    integer :: i, k, n
    n = size(y)
    !$omp target teams distribute parallel do private(k)
    do i = 1, n
      y(i) = 0
      do k = first(i), first(i + 1) - 1
        y(i) = y(i) + entry(k) * x(column(k))
      end do
    end do
  end subroutine
  real(8) function dot(x, y) result(total)
    real(8), intent(in) :: x(:), y(:)
    integer :: i, n
    n = size(x)
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + x(i) * y(i)
    end do
  end function
  subroutine combine(a, x, b, y)
    real(8), intent(in) :: a, b, x(:)
    real(8), intent(inout) :: y(:)
    integer :: i, n
    n = size(y)
    !$omp target teams distribute parallel do
    do i = 1, n
      y(i) = a * x(i) + b * y(i)
    end do
  end subroutine
  subroutine solve(first, column, entry, x, r, p, q)
    integer, intent(in) :: first(:), column(:)
    real(8), intent(in) :: entry(:)
    real(8), intent(inout) :: x(:), r(:), p(:), q(:)
    real(8) :: alpha, residual, previous
    integer :: step
    residual = dot(r, r)
    do step = 1, 1000
      call multiply(first, column, entry, p, q)
      alpha = residual / dot(p, q)
      call combine(alpha, p, 1d0, x)
      call combine(-alpha, q, 1d0, r)
      previous = residual
      residual = dot(r, r)
      if (residual < 1d-20) exit
      call combine(1d0, r, residual / previous, p)
    end do
  end subroutine
end module

program cg
  use sparse
  implicit none
  integer, parameter :: side = 64, n = side * side
  integer, allocatable :: first(:), column(:)
  real(8), allocatable :: entry(:), x(:), r(:), p(:), q(:)
  integer :: i, used
  allocate(first(n + 1), column(5 * n), entry(5 * n), x(n), r(n), p(n), q(n))
  column = 1; entry = 0; used = 0
  do i = 1, n
    first(i) = used + 1
    call add(i, 4d0)
    if (mod(i - 1, side) > 0) call add(i - 1, -1d0)
    if (mod(i, side) > 0) call add(i + 1, -1d0)
    if (i > side) call add(i - side, -1d0)
    if (i <= n - side) call add(i + side, -1d0)
    r(i) = sum(entry(first(i):used))
  end do
  first(n + 1) = used + 1
  x = 0; p = r; q = 0
  call solve(first, column, entry, x, r, p, q)
  if (.not. maxval(abs(x - 1)) < 1d-8) error stop 'FAIL: wrong solution'
  deallocate(first, column, entry, x, r, p, q)
  print *, 'PASS'
contains
  subroutine add(j, weight)
    integer, intent(in) :: j
    real(8), intent(in) :: weight
    used = used + 1
    column(used) = j
    entry(used) = weight
  end subroutine
end program

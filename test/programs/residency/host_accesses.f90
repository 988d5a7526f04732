! Each way in which the host reads or writes an array sees the kernel's values, and the next kernel sees the host's.
! levels: -O2
!--- bump.f90
subroutine bump(x, n)
  implicit none
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine
!--- helpers.f90
subroutine work(which, x, n, order, seen)
  implicit none
  integer :: which, n, order(n), i, j
  real(8) :: x(n), seen
  select case (which)
  case (1)
    seen = x(7)
    x(8) = x(8) * 2
  case (2)
    seen = sum(x(3:n - 2))
  case (3)
    do i = n, 1, -3
      x(i) = x(i) + i
    end do
  case (4)
    do i = 1, n
      if (order(i) < 10) x(i) = -5
    end do
  case (5)
    do i = 1, n / 60
      seen = seen + x(order(i))
      x(order(i + 20)) = i
    end do
  case (6)
    do i = 1, n
      if (x(i) < 0) exit
    end do
    seen = i
  case (7)
    x(100:199) = x(n - 99:n)
    x(300:349) = 0
  case (8)
    do j = 0, 19
      do i = 1, j
        seen = seen + x(20 * j + i)
      end do
    end do
  case (9)
    call by_columns(x, 20, n / 20, seen)
  case (10)
    x(2:5) = x(3:6) + x(1:4)
  end select
end subroutine
subroutine by_columns(x, rows, columns, seen)
  implicit none
  integer :: rows, columns, i, j
  real(8) :: x(rows, columns), seen
  do j = 2, columns, 7
    do i = 1, rows
      seen = seen + x(i, j)
    end do
    x(1, j) = x(rows, j - 1)
  end do
end subroutine
subroutine swap(left, right)
  real(8) :: left, right, old
  old = left; left = right; right = old
end subroutine
!--- main.f90
program host_accesses
  implicit none
  integer, parameter :: n = 1200
  type state
    integer :: step
    real(8) :: x(n)
  end type
  type(state) :: s
  real(8) :: shared(n), twin(n), seen, expected
  common /field/ shared
  integer :: order(n), which, i
  order = [(mod(i * 37, n) + 1, i = 1, n)]
  twin = [(i, i = 1, n)]
  shared = twin
  s = state(0, twin)
  do which = 1, 10
    twin = twin + 1
    expected = 0
    call work(which, twin, n, order, expected)
    call swap(twin(which), twin(n))

    call bump(shared, n)
    seen = 0
    call work(which, shared, n, order, seen)
    call swap(shared(which), shared(n))
    if (seen /= expected .or. shared(500) /= twin(500)) error stop 'FAIL: common block'

    !$omp target
    s%x = s%x + 1
    s%step = s%step + 1
    !$omp end target
    seen = 0
    call work(which, s%x, n, order, seen)
    call swap(s%x(which), s%x(n))
    if (seen /= expected .or. s%step /= which) error stop 'FAIL: structure'
  end do
  if (any(shared /= twin) .or. any(s%x /= twin)) error stop 'FAIL'
  print *, 'PASS'
end program

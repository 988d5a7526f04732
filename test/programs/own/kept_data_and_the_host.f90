! Each way in which the host can need an array between two launches brings it back first.
! levels: -O2
module kept_host
  implicit none
contains
  subroutine add(a, amount)
    integer :: a(:), amount, i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i) + amount
    end do
  end subroutine
  ! Its scalar is an element of an array that an earlier launch has written.
  subroutine add_first(a, n, first)
    integer :: n, a(n), first, i, seen
    seen = first
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = a(i) + seen
    end do
  end subroutine
  subroutine with_own_array(total)
    integer :: total, own(500), i
    !$omp target teams distribute parallel do map(from: own)
    do i = 1, 500
      own(i) = i
    end do
    !$omp target map(tofrom: total) map(to: own)
    total = total + own(500)
    !$omp end target
  end subroutine
end module

program kept_data_and_the_host
  use kept_host
  implicit none
  integer :: x(500), y(500), copy(500), step, i, total
  integer, allocatable :: grown(:)
  x = 0; y = 0; total = 0
  do step = 1, 5
    call add(x, 1)
    call add_first(y, 500, x(7))
  end do
  if (any(y /= 15)) error stop 'FAIL: an element that a callee reads'

  do step = 1, 5
    !$omp target teams distribute parallel do map(to: x)
    do i = 1, 500
      y(i) = x(i)
    end do
    x(3) = x(3) + 100
  end do
  if (y(3) /= 405 .or. x(3) /= 505) error stop 'FAIL: a write to an array that kernels only read'

  x = 0
  do step = 1, 5
    !$omp target teams distribute parallel do
    do i = 1, 500
      x(i) = x(i) + 1
    end do
    do i = 1, step
      total = total + x(i)
    end do
  end do
  if (total /= 55) error stop 'FAIL: a loop of the host'

  do step = 1, 5
    call add(x, 1)
    copy = x
    if (any(copy /= 5 + step)) error stop 'FAIL: an assignment'
  end do

  do step = 1, 5
    allocate(grown(100 * step), source=step)
    call add(grown, 1)
    call add(x, 1)
    deallocate(grown)
  end do
  if (any(x /= 15)) error stop 'FAIL: a reallocation'

  total = 0
  do step = 1, 5
    call with_own_array(total)
    call add(x, 1)
  end do
  if (total /= 2500 .or. any(x /= 20)) error stop 'FAIL: an array in the frame of a callee'
  print *, 'PASS'
end program

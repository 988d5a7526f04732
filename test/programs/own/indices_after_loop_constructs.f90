! The indices of a `loop` construct have their usual values afterwards, unless a clause makes them private.
! levels: -O0 -O2
module counters
  integer(8) :: original
end module

module fills
  implicit none
contains
  subroutine fill(a, k)
    !$omp declare target
    integer :: a(9), k
    !$omp loop bind(thread)
    do k = 1, 9, 2
      a(k) = k
    end do
  end subroutine
end module

program indices_after_loop_constructs
  use counters, renamed => original
  use fills
  implicit none
  integer :: a(9, 9), i, j, n, seen
  n = 9
  !$omp target map(from: a, seen)
  call fill(a(:, 1), seen)
  !$omp end target
  if (seen /= 11) error stop 1

  !$omp target parallel map(from: a, renamed, j)
  !$omp loop collapse(2)
  do renamed = n, 1, -3
    do j = 2, n
      a(j, renamed) = 1
    end do
  end do
  !$omp end target parallel
  if (renamed /= 0 .or. j /= 10) error stop 2

  !$omp target teams loop collapse(2) map(from: a) map(tofrom: i, j)
  do i = 1, n - 1
    do j = 1, n, 4
      a(j, i) = 2
    end do
  end do
  if (i /= 9 .or. j /= 13) error stop 3

  !$omp parallel
  !$omp loop
  do i = 1, 5
    a(i, 1) = 3
  end do
  !$omp end parallel
  if (i /= 6) error stop 4

  renamed = -5
  !$omp loop private(renamed) collapse(2)
  do i = 1, 2
    do renamed = 1, 5
      a(renamed, i) = 4
    end do
  end do
  if (renamed /= -5 .or. i /= 3) error stop 5
  print *, 'PASS'
end program

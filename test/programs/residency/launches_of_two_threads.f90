! Two threads launch on their own columns, and a barrier shows each what the other has done.
! levels: -O2
! modes: device
program launches_of_two_threads
  implicit none
  integer :: x(500, 2), seen(2), column, round, step, i
  x = 0; seen = 0
  !$omp parallel num_threads(2) private(round, step, i)
  do round = 1, 3
    !$omp do
    do column = 1, 2
      do step = 1, 20
        call add(x(:, column), column)
      end do
    end do
    !$omp do
    do column = 1, 2
      seen(column) = seen(column) + x(1, 3 - column)
    end do
  end do
  !$omp end parallel
  if (any(seen /= [240, 120])) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine add(a, amount)
    integer :: a(:), amount, i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i) + amount
    end do
  end subroutine
end program

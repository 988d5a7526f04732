! Threads keep their own arrays, each once, and a barrier shows them to the others.
! levels: -O2
! modes: device
! max-copies: 12
program kept_data_of_each_thread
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

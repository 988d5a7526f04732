! The CPU device runs teams, distribute, parallel, loops, reductions and tasks.
! levels: -O0 -O2
! modes: device
include 'support.inc'
program device_runtime
  use support
  use omp_lib
  implicit none
  integer :: total, largest, grid(6, 7), i, j, last, marks(5)
  integer(8) :: wide, k
  real(8) :: product
  logical :: on_host
  total = 0; largest = 0; wide = 0; product = 1; grid = 0; marks = 0
  !$omp target teams distribute parallel do reduction(+: total) reduction(max: largest) map(total, largest)
  do i = 1, 100
    total = total + i
    largest = max(largest, mod(i * 7, 31))
  end do
  call expect(total == 5050 .and. largest == 30, 'combined reduction')
  !$omp target teams distribute reduction(*: product) map(product)
  do i = 10, 1, -3
    product = product * i
  end do
  call expect(product == 280, 'distribute, counting down')
  !$omp target parallel do reduction(+: wide) map(wide) schedule(dynamic, 3)
  do k = 3000000000_8, 3000000009_8
    wide = wide + k
  end do
  call expect(wide == 30000000045_8, '64-bit loop')
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, 7
    do i = 1, 6
      grid(i, j) = grid(i, j) + 1
    end do
  end do
  !$omp target teams num_teams(3)
  !$omp distribute
  do j = 1, 7
    !$omp parallel do num_threads(4)
    do i = 1, 6
      grid(i, j) = grid(i, j) + 1
    end do
  end do
  !$omp end target teams
  !$omp target teams distribute parallel do
  do i = 1, 0
    grid = -1
  end do
  call expect(all(grid == 2), 'nested and empty loops')
  !$omp target map(from: on_host, last)
  on_host = omp_is_initial_device()
  !$omp parallel num_threads(3)
  !$omp do lastprivate(last)
  do i = 1, 9
    last = i
  end do
  !$omp single
  marks(1) = omp_get_num_threads()
  !$omp end single
  !$omp critical
  marks(2) = marks(2) + 1
  !$omp end critical
  !$omp barrier
  !$omp atomic
  marks(3) = marks(3) + 1
  !$omp master
  marks(4) = 1
  !$omp task
  marks(5) = 1
  !$omp end task
  !$omp taskwait
  !$omp end master
  !$omp end parallel
  !$omp end target
  call expect(.not. on_host .and. last == 9 .and. all(marks == [3, 3, 3, 1, 1]), 'constructs in a parallel region')
  print *, 'PASS'
end program

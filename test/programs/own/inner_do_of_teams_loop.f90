! Each thread of a `teams loop` has its own variable for a `do` inside it, on the host too.
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
program inner_do_of_teams_loop
  implicit none
  integer, parameter :: n = 20000, m = 64
  integer, allocatable :: a(:, :)
  integer :: i, j, round
  allocate(a(n, m))
  a = 0
  do round = 1, 5
    !$omp target teams loop
    do j = 1, m
      do i = 1, n
        a(i, j) = a(i, j) + i
      end do
    end do
  end do
  if (any(a /= spread([(5 * i, i = 1, n)], 2, m))) error stop 'FAIL: the threads shared the variable of a do'
  deallocate(a)
  print *, 'PASS'
end program

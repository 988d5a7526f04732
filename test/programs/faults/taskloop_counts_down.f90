! A taskloop has a negative step.
! levels: -O0
! modes: device
! fails: crash: upper + st <
program taskloop_counts_down
  implicit none
  integer :: a(9), i
  a = 0
  !$omp parallel num_threads(2)
  !$omp single
  !$omp taskloop
  do i = 9, 2, -3
    a(i) = 1
  end do
  !$omp end single
  !$omp end parallel
  if (sum(a) /= 3) error stop 'FAIL'
  print *, 'PASS'
end program

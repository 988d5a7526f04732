! Dummies with VALUE, and the clauses that the host evaluates, are taken at the launch.
! modes: device host
include 'support.inc'
program value_dummies_and_clauses
  use support
  implicit none
  integer :: seen(8)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(seen, 8, 2.5d0)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(seen == [5, 10, 15, 20, 25, 30, 35, 40]), 'values')
  print *, 'PASS'
contains
  subroutine launch(seen, n, step)
    integer :: seen(8), i
    integer, value :: n
    real(8), value :: step
    !$omp target teams distribute parallel do nowait num_teams(n) map(from: seen) depend(in: gate)
    do i = 1, n
      seen(i) = int(2 * step) * i
    end do
    n = 0; step = 0
  end subroutine
end program

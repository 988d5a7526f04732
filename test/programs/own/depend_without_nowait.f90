! Without nowait, a data directive waits for its dependences and is done when it ends.
! modes: device
include 'support.inc'
program depend_without_nowait
  use support
  implicit none
  integer, allocatable :: a(:)
  integer :: k
  allocate(a(4), source=0)
  !$omp parallel num_threads(2)
  !$omp single
  !$omp task depend(out: a)
  a = 5 + usleep(150000)
  !$omp end task
  !$omp target enter data map(to: a) depend(in: a)
  a = 0
  do k = 1, 3
    !$omp target nowait depend(inout: a)
    a(k) = a(k) + k + usleep(30000)
    !$omp end target
    !$omp target update from(a(k:k)) depend(in: a) if(k /= 2)
  end do
  call expect(all(a == [6, 0, 8, 0]), 'updates')
  !$omp target exit data map(from: a) depend(in: a)
  call expect(all(a == [6, 7, 8, 5]), 'exit')
  !$omp end single
  !$omp end parallel
  deallocate(a)
  print *, 'PASS'
end program

! Threads launch at the same moment. No cleanup task may take another launch's dependence.
! modes: device fallback
include 'support.inc'
program many_threads_launch
  use support
  implicit none
  integer, parameter :: n = 1500
  integer :: seen(n), k
  !$omp parallel num_threads(4)
  !$omp do schedule(static, 1)
  do k = 1, n
    block
      integer, allocatable :: values(:)
      allocate(values(8), source=k)
      !$omp target nowait firstprivate(values) map(from: seen(k:k))
      seen(k) = values(8)
      !$omp end target
    end block
  end do
  !$omp end do
  !$omp end parallel
  call expect(all(seen == [(k, k = 1, n)]), 'values')
  print *, 'PASS'
end program

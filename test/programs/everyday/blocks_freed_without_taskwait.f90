! The heap copies of finished launches are freed while the launcher neither waits nor launches again.
! If they are not, the last loop never ends.
! modes: device
! env: LD_PRELOAD=
include '../own/support.inc'
program blocks_freed_without_taskwait
  use support
  implicit none
  integer, parameter :: launches = 200
  integer, allocatable :: a(:)
  integer :: i, r(launches)
  integer(c_size_t) :: before
  allocate(a(250000), source=1)
  before = bytes_in_use()
  do i = 1, launches
    !$omp target nowait firstprivate(a) map(from: r(i:i))
    r(i) = a(i)
    !$omp end target
  end do
  do while (bytes_in_use() - before > 20 * sizeof(a))
    if (usleep(1000) /= 0) continue
  end do
  !$omp taskwait
  if (any(r /= 1)) error stop 'FAIL'
  deallocate(a)
  print *, 'PASS'
end program

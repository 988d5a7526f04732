! While one kernel has an array private, another maps it. That one must not find it present but empty.
! modes: device
include 'support.inc'
program trim_beside_a_running_kernel
  use support
  implicit none
  integer, allocatable :: work(:)
  integer :: seen
  allocate(work(100), source=5)
  !$omp parallel sections num_threads(2)
  call use_privately(work)
  !$omp section
  if (usleep(150000) /= 0) error stop 'FAIL: usleep'
  !$omp target map(to: work) map(from: seen)
  seen = sum(work)
  !$omp end target
  !$omp end parallel sections
  call expect(seen == 500, 'sum')
  deallocate(work)
  print *, 'PASS'
contains
  subroutine use_privately(work)
    integer, allocatable :: work(:)
    !$omp target private(work)
    work(1) = usleep(400000)
    !$omp end target
  end subroutine
end program

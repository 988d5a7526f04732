! Launches that map other components of one record may run at once, as tasks or on threads.
include 'support.inc'
module flows
  use support
  implicit none
  type :: flow
    integer :: u(4), ballast(1000), v(4)
  end type
contains
  subroutine deferred(s)
    type(flow), allocatable :: s
    !$omp target map(tofrom: s%u) nowait
    s%u(1) = s%u(1) + 1 + usleep(50000)
    !$omp end target
    !$omp target map(tofrom: s%v) nowait
    s%v(1) = s%v(1) + 1 + usleep(50000)
    !$omp end target
    !$omp taskwait
  end subroutine

  subroutine on_threads(s)
    type(flow), allocatable :: s
    !$omp parallel sections num_threads(2)
    !$omp section
    !$omp target map(tofrom: s%u)
    s%u(2) = s%u(2) + 1 + usleep(50000)
    !$omp end target
    !$omp section
    !$omp target map(tofrom: s%v)
    s%v(2) = s%v(2) + 1 + usleep(50000)
    !$omp end target
    !$omp end parallel sections
  end subroutine
end module
program narrowed_launches_at_once
  use flows
  implicit none
  type(flow), allocatable :: s
  s = flow(10, 0, 20)
  call deferred(s)
  call on_threads(s)
  call expect(all(s%u == [11, 11, 10, 10]) .and. all(s%v == [21, 21, 20, 20]), 'the components')
  deallocate(s)
  print *, 'PASS'
end program

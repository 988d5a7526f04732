! A record that is private inside a deferred kernel need not outlive the launch.
! modes: device
include 'support.inc'
program inner_private_record_deferred
  use support
  implicit none
  type :: scratch
    integer :: n
    integer, allocatable :: u(:)
  end type
  integer :: r(4)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(r)
  call wait_in_a_filled_frame()
  !$omp end single
  !$omp end parallel
  call expect(all(r == [1, 2, 3, 4]), 'values')
  print *, 'PASS'
contains
  recursive subroutine launch(r)
    integer :: r(4), i
    type(scratch) :: s
    !$omp target map(from: r) nowait depend(in: gate)
    !$omp parallel do private(s)
    do i = 1, 4
      s%n = i
      r(i) = s%n
    end do
    !$omp end target
  end subroutine

  recursive subroutine wait_in_a_filled_frame()
    integer, volatile :: junk(8192)
    junk = -1
    !$omp taskwait
  end subroutine
end program

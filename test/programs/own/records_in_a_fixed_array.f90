! The components of each record in a firstprivate array are copied, and freed.
! modes: fallback host
include 'support.inc'
program records_in_a_fixed_array
  use support
  implicit none
  type :: row
    integer, allocatable :: cells(:)
  end type
  integer :: seen
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(seen)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(seen == 3 + 2 * 8, 'cells')
  print *, 'PASS'
contains
  subroutine launch(seen)
    integer :: seen
    type(row) :: rows(2)
    allocate(rows(1)%cells(3), source=1)
    allocate(rows(2)%cells(8), source=2)
    !$omp target nowait firstprivate(rows) map(from: seen) depend(in: gate)
    seen = sum(rows(1)%cells) + sum(rows(2)%cells)
    deallocate(rows(1)%cells, rows(2)%cells)
    !$omp end target
    rows(2)%cells = 0
  end subroutine
end program

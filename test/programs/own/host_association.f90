! An internal procedure launches with variables of its host, and a common block.
include 'support.inc'
program host_association
  use support
  implicit none
  integer :: seen(2), shared_count
  common /counts/ shared_count
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call outer(seen)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(seen == [12, 5]), 'values')
  print *, 'PASS'
contains
  subroutine outer(seen)
    integer :: seen(2)
    integer, allocatable :: values(:)
    allocate(values(4), source=3)
    shared_count = 5
    associate (count => shared_count)
      !$omp target nowait firstprivate(values) map(from: seen) depend(in: gate)
      seen(1) = sum(values)
      seen(2) = count
      !$omp end target
    end associate
    shared_count = 0
  end subroutine
end program

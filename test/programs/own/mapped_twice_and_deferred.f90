! Duplicate entries of an assumed-shape dummy share one copy of its descriptor.
include 'support.inc'
program mapped_twice_and_deferred
  use support
  implicit none
  integer :: values(6)
  values = 4
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(values)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(values == [4, 4, 4, 4, 4, 9]), 'values')
  print *, 'PASS'
contains
  subroutine launch(values)
    integer :: values(:)
    !$omp target nowait map(from: values) map(to: values) depend(in: gate)
    values(6) = values(1) + 5
    !$omp end target
  end subroutine
end program

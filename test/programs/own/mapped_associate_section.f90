! The associate name of a section has a temporary descriptor.
include 'support.inc'
program mapped_associate_section
  use support
  implicit none
  integer :: values(10)
  values = 1
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(values, 3, 6)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(values == [1, 1, 7, 1, 1, 8, 1, 1, 1, 1]), 'values')
  print *, 'PASS'
contains
  subroutine launch(values, low, high)
    integer :: values(:), low, high
    associate (part => values(low:high))
      !$omp target nowait map(tofrom: part) depend(in: gate)
      part(1) = 7
      part(size(part)) = 8
      !$omp end target
    end associate
  end subroutine
end program

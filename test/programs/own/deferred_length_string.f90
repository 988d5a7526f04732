! An allocatable string keeps its length and text after the launcher has replaced it.
include 'support.inc'
program deferred_length_string
  use support
  implicit none
  integer :: seen(2)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(seen)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(seen == [11, ichar('d')]), 'length and text')
  print *, 'PASS'
contains
  subroutine launch(seen)
    integer :: seen(2)
    character(:), allocatable :: text
    text = 'hello world'
    !$omp target nowait firstprivate(text) map(from: seen) depend(in: gate)
    seen(1) = len(text)
    seen(2) = ichar(text(11:11))
    !$omp end target
    text = 'x'
  end subroutine
end program

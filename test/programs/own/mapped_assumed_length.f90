! A mapped string of assumed length has a temporary that holds its address and length.
include 'support.inc'
program mapped_assumed_length
  use support
  implicit none
  character(20) :: text
  text = 'abc'
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(text)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(text == 'abc                z', 'text')
  print *, 'PASS'
contains
  subroutine launch(text)
    character(*) :: text
    !$omp target nowait map(tofrom: text) depend(in: gate)
    text(len(text):len(text)) = 'z'
    !$omp end target
  end subroutine
end program

! Each element of an array of strings is copied at its full length.
include 'support.inc'
program array_of_strings
  use support
  implicit none
  integer :: code
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(code)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(code == ichar('l'), 'last character')
  print *, 'PASS'
contains
  subroutine launch(code)
    integer :: code
    character(4) :: words(3)
    words = ['abcd', 'efgh', 'ijkl']
    !$omp target nowait firstprivate(words) map(from: code) depend(in: gate)
    code = ichar(words(3)(4:4))
    !$omp end target
    words = '?'
  end subroutine
end program

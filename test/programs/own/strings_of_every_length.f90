! Short strings travel by value and long ones by reference; each arrives whole.
include 'support.inc'
program strings_of_every_length
  use support
  implicit none
  integer :: codes(4)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(codes)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(codes == ichar(['b', 'g', 'o', 'y'])), 'last characters')
  print *, 'PASS'
contains
  subroutine launch(codes)
    integer :: codes(4)
    character(2) :: two
    character(5) :: five
    character(8) :: eight
    character(10) :: ten
    two = 'ab'; five = 'cdefg'; eight = 'hijklmno'; ten = 'pqrstuvwxy'
    !$omp target nowait firstprivate(two, five, eight, ten) map(from: codes) depend(in: gate)
    codes(1) = ichar(two(2:2))
    codes(2) = ichar(five(5:5))
    codes(3) = ichar(eight(8:8))
    codes(4) = ichar(ten(10:10))
    !$omp end target
    two = '?'; five = '?'; eight = '?'; ten = '?'
  end subroutine
end program

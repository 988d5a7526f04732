! Enter and exit data find the data of an assumed-shape dummy at any level, optional and target ones too.
! levels: -O0 -O2
include 'support.inc'
module entering
  implicit none
contains
  subroutine bump(plain, maybe, pointed)
    real(8) :: plain(:)
    real(8), optional :: maybe(:)
    real(8), target :: pointed(:, :)
    !$omp target enter data map(to: plain, maybe, pointed)
    !$omp target
    plain(1) = plain(2) + 1
    maybe(1) = maybe(2) + 2
    pointed(1, 1) = pointed(2, 2) + 3
    !$omp end target
    !$omp target exit data map(from: plain, maybe, pointed)
  end subroutine
end module

program enter_data_of_assumed_shape
  use support
  use entering
  implicit none
  real(8) :: a(7), b(5), c(2, 2)
  a = 1; b = 1; c = 1
  call scribble()
  call bump(a, b, c)
  call expect(all([a(1), b(1), c(1, 1)] == [2, 3, 4]), 'values')
  print *, 'PASS'
end program

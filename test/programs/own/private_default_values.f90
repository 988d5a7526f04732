! A private structure starts with its default values, in a kernel as on the host.
program private_default_values
  implicit none
  type :: point
    real(8) :: x = 0, weight = 1
  end type
  type :: work
    real(8), allocatable :: terms(:)
  end type
  type :: cell
    type(work) :: parts(2)
  end type
  type(point) :: one, pair(2)
  type(point), allocatable :: several(:)
  type(cell) :: nested
  real(8) :: r(4)
  integer :: i
  allocate(several(3))
  one%weight = -1; pair%weight = -1; several%weight = -1
  !$omp target teams distribute parallel do map(from: r) private(one, pair, several, nested)
  do i = 1, 4
    nested%parts(2)%terms = [1, 2, 3] * i
    r(i) = one%weight + pair(2)%weight + several(3)%weight + sum(nested%parts(2)%terms)
    deallocate(nested%parts(2)%terms)
  end do
  deallocate(several)
  print *, merge('PASS', 'FAIL', all(r == [(3 + 6 * i, i = 1, 4)]))
end program

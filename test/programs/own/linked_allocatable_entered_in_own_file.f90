! A device routine reads a `declare target link` allocatable that `enter data` has mapped, all in one file.
! early: omp-repair-linked-descriptors
module v
  integer, allocatable :: la(:)
  !$omp declare target link(la)
contains
  integer function get(i)
    !$omp declare target
    integer :: i
    get = la(i)
  end function
end module
program p
  use v
  implicit none
  integer :: k
  la = [1, 2, 3]
  !$omp target enter data map(to: la)
  !$omp target map(from: k)
  k = get(2)
  !$omp end target
  !$omp target exit data map(delete: la)
  if (k /= 2) error stop 'FAIL'
  print *, 'PASS'
end program

! A device routine reads a `declare target link` allocatable that a kernel of another file maps.
! early: omp-repair-linked-descriptors
!--- v.f90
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
!--- main.f90
program p
  use v
  implicit none
  integer :: k
  la = [1, 2, 3]
  !$omp target map(from: k) map(to: la)
  k = get(2)
  !$omp end target
  if (k /= 2) error stop 'FAIL'
  print *, 'PASS'
end program

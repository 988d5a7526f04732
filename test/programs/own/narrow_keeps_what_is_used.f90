! A kernel that reads an unlisted component, or hands the structure on, still gets all of it.
! modes: device
include 'support.inc'
module shapes
  implicit none
  type :: box
    integer :: scale, ballast(100)
    integer, pointer :: cells(:)
  end type
contains
  integer function scale_of(b)
    !$omp declare target
    type(box) :: b
    scale_of = b%scale
  end function
end module
program narrow_keeps_what_is_used
  use support
  use shapes
  implicit none
  type(box), allocatable :: s
  integer :: k
  allocate(s)
  allocate(s%cells(2), source=1)
  s%scale = 6; s%ballast = 4; k = 50
  !$omp target map(tofrom: s%cells)
  s%cells(1) = s%scale
  !$omp end target
  !$omp target map(tofrom: s%cells)
  s%cells(2) = scale_of(s) + 1
  !$omp end target
  call expect(all(s%cells == [6, 7]), 'unlisted reads')
  !$omp target map(tofrom: s%cells)
  s%cells(1) = s%ballast(k)
  !$omp end target
  !$omp target data map(tofrom: s%cells)
  !$omp target map(tofrom: s%cells)
  s%cells(2) = s%scale
  !$omp end target
  !$omp end target data
  call expect(all(s%cells == [4, 6]), 'a computed index, and a data region')
  deallocate(s%cells)
  deallocate(s)
  print *, 'PASS'
end program

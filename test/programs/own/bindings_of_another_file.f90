! A kernel passes a record to a routine of its type's file, which calls a binding.
! early: omp-repair-binding-tables
! modes: device host
!--- shapes.f90
module shapes
  implicit none
  type :: square
    integer :: side
  contains
    procedure :: area
  end type
contains
  integer function area(s)
    !$omp declare target
    class(square), intent(in) :: s
    area = s%side**2
  end function
  integer function area_of(s)
    !$omp declare target
    class(square), intent(in) :: s
    area_of = s%area()
  end function
end module
!--- main.f90 linked-first
program bindings_of_another_file
  use shapes
  implicit none
  type(square) :: tile
  integer :: got
  tile%side = 3
  !$omp target map(to: tile) map(from: got)
  got = area_of(tile)
  !$omp end target
  if (got /= 9) error stop 'FAIL'
  print *, 'PASS'
end program

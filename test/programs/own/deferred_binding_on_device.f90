! Device code calls a deferred binding.
! early: omp-repair-binding-tables
! modes: device
module shapes
  implicit none
  type, abstract :: shape
  contains
    procedure(measure), deferred :: area
  end type
  abstract interface
    integer function measure(s)
      import :: shape
      class(shape), intent(in) :: s
    end function
  end interface
  type, extends(shape) :: square
    integer :: side
  contains
    procedure :: area => square_area
  end type
contains
  integer function square_area(s)
    !$omp declare target
    class(square), intent(in) :: s
    square_area = s%side**2
  end function
  integer function area_of(s)
    !$omp declare target
    class(shape), intent(in) :: s
    area_of = s%area()
  end function
end module
program deferred_binding_on_device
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

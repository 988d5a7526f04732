! A kernel finds the bindings and the ancestors of a type from the host, even of one that only later files know.
! early: omp-repair-binding-tables
!--- shapes.f90
module shapes
  implicit none
  type :: shape
    integer :: width = 0
  contains
    procedure :: area
  end type
  type, extends(shape) :: square
  contains
    procedure :: area => square_area
  end type
contains
  integer function area(s)
    !$omp declare target
    class(shape), intent(in) :: s
    area = s%width
  end function
  integer function square_area(s)
    !$omp declare target
    class(square), intent(in) :: s
    square_area = s%width**2
  end function
  integer function kinship(s)
    !$omp declare target
    class(shape), intent(in) :: s
    select type (s)
    type is (square)
      kinship = 1
    class is (square)
      kinship = 2
    class default
      kinship = 3
    end select
  end function
  function survey(s) result(got)
    class(shape), intent(in) :: s
    integer :: got(6)
    type(square) :: own
    !$omp target map(to: s) map(from: got) private(own)
    own%width = 5
    got(1) = s%area()
    got(2) = kinship(s)
    got(3) = kinship(own)
    got(4) = merge(1, 0, same_type_as(s, own))
    got(5) = merge(1, 0, extends_type_of(s, own))
    got(6) = area_of(own)
    !$omp end target
  end function
  integer function area_of(s)
    !$omp declare target
    class(shape), intent(in) :: s
    area_of = s%area()
  end function
  integer function total_area(all)
    class(shape), intent(in) :: all(:)
    integer :: i
    total_area = 0
    !$omp target teams distribute parallel do map(to: all) reduction(+: total_area)
    do i = 1, size(all)
      total_area = total_area + all(i)%area()
    end do
  end function
end module
!--- solids.f90
module solids
  use shapes
  implicit none
  type, extends(square) :: cube
    integer :: faces = 6
  contains
    procedure :: area => cube_area
  end type
contains
  integer function cube_area(s)
    !$omp declare target
    class(cube), intent(in) :: s
    cube_area = s%faces * s%width**2
  end function
end module
!--- main.f90
program dynamic_types
  use solids
  implicit none
  ! It has no code of its own, and it holds itself.
  type, extends(cube) :: stacked
    type(stacked), pointer :: below => null()
  end type
  type(square) :: squares(3)
  squares%width = [1, 2, 3]
  if (any(survey(shape(2)) /= [2, 3, 1, 0, 0, 25])) error stop 'FAIL: the base'
  if (any(survey(square(3)) /= [9, 1, 1, 1, 1, 25])) error stop 'FAIL: an extension'
  if (any(survey(cube(2)) /= [24, 2, 1, 0, 1, 25])) error stop 'FAIL: an extension of another file'
  if (any(survey(stacked(1)) /= [6, 2, 1, 0, 1, 25])) error stop 'FAIL: inherited bindings'
  if (total_area(squares) /= 14) error stop 'FAIL: an array'
  print *, 'PASS'
end program

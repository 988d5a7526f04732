! A library's kernel finds the class of an extension that only the program knows.
!--- shapes.f90 shared
module shapes
  implicit none
  type :: shape
    integer :: width = 1
  end type
  type, extends(shape) :: square
  end type
contains
  integer function kinship(s) result(got)
    class(shape), intent(in) :: s
    !$omp target map(to: s) map(from: got)
    select type (s)
    type is (square)
      got = 1
    class is (square)
      got = 2
    class default
      got = 3
    end select
    !$omp end target
  end function
end module
!--- main.f90
program extension_outside_library
  use shapes
  implicit none
  type, extends(square) :: cube
  end type
  type, extends(cube) :: die
  end type
  type, extends(shape) :: circle
  end type
  if (any([kinship(square()), kinship(cube()), kinship(die()), kinship(circle())] /= [1, 2, 2, 3])) error stop 'FAIL'
  print *, 'PASS'
end program

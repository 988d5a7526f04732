! modes: gpu
! says: area of a square
! One program needs both the host's tables of types and a console.
module figures
  type :: figure
    real :: side = 3
  contains
    procedure :: area => no_area
  end type
  type, extends(figure) :: square
  contains
    procedure :: area => square_area
  end type
contains
  real function no_area(self)
    !$omp declare target
    class(figure) :: self
    no_area = 0
  end function

  real function square_area(self)
    !$omp declare target
    class(square) :: self
    write(0, *) 'area of a square'
    square_area = self%side ** 2
  end function

  real function on_device(one)
    class(figure) :: one
    !$omp target map(to: one) map(from: on_device)
    on_device = one%area()
    !$omp end target
  end function
end module

program gpu_binding_that_prints
  use figures
  type(square) :: one
  if (on_device(one) == 9) print *, 'PASS'
end program

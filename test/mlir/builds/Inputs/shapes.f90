module shapes
  type shape
    integer :: width = 3
  end type
  type, extends(shape) :: square
  end type
  type, extends(shape) :: oblong
    integer :: height = 2
  end type
  type, extends(oblong) :: door
  end type
contains
  integer function area(one)
    class(shape) :: one
    !$omp target map(from: area) map(to: one)
    select type (one)
    type is (square)
      area = one%width**2
    class is (oblong)
      area = one%width * one%height
    class default
      area = -1
    end select
    !$omp end target
  end function
end module

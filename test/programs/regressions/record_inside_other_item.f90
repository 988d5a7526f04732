! A record in no clause lies inside another item of its target, which must be mapped first.
module cells
  implicit none
  type :: cell
    real :: v
    type(cell), pointer :: neighbours(:) => null()
  end type
  type :: weight
    real :: x
  end type
  type, extends(weight) :: pair
    real :: y
  end type
contains
  real function among_neighbours(c, one) result(total)
    type(cell) :: c, one
    !$omp target map(to: c%neighbours) map(from: total)
    total = c%neighbours(1)%v + c%neighbours(3)%v + one%v
    !$omp end target
  end function

  real function in_polymorphic_array(other, all, one) result(total)
    type(pair) :: other, one
    class(weight) :: all(:)
    !$omp target map(to: other%y) map(from: total)
    total = other%y + all(1)%x + one%x
    !$omp end target
  end function

  real function in_array_of_components(other, all, one) result(total)
    type(weight) :: other, one
    real :: all(:)
    !$omp target map(to: other%x) map(from: total)
    total = other%x + all(1) + one%x
    !$omp end target
  end function
end module

program record_inside_other_item
  use cells
  implicit none
  type(cell), target :: row(3), c
  type(pair) :: pairs(3), p
  type(weight) :: weights(3), w
  row%v = [1., 2., 3.]
  c%neighbours => row
  if (among_neighbours(c, row(2)) /= 6) error stop 'FAIL: pointer component'
  p = pair(0., 3.)
  pairs = [pair(1., 0.), pair(2., 0.), pair(3., 0.)]
  if (in_polymorphic_array(p, pairs, pairs(2)) /= 6) error stop 'FAIL: polymorphic array'
  w = weight(3.)
  weights = [weight(1.), weight(2.), weight(3.)]
  if (in_array_of_components(w, weights%x, weights(2)) /= 6) error stop 'FAIL: array of components'
  print *, 'PASS'
end program

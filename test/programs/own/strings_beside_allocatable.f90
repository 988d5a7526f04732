! A target may list a component that is an array of strings, and an allocatable one.
program strings_beside_allocatable
  implicit none
  type :: series
    real, allocatable :: w(:)
    character(3) :: labels(2)
  end type
  type(series) :: x
  x%w = [1.]
  x%labels = 'abc'
  !$omp target map(x%w, x%labels)
  x%w(1) = 2
  x%labels(2)(3:3) = 'B'
  !$omp end target
  if (x%w(1) /= 2 .or. x%labels(2) /= 'abB') error stop 'FAIL'
  deallocate(x%w)
  print '(a)', 'PASS'
end program

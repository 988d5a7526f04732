! A target may list an allocatable component of a polymorphic dummy that is absent.
module fields
  implicit none
  type :: layer
    real, allocatable :: w(:)
  end type
  type :: field
    integer :: cells
    real, allocatable :: u(:)
    type(layer) :: inner
  end type
contains
  subroutine add(a, f)
    real :: a(4)
    class(field), optional :: f
    integer :: i
    !$omp target teams distribute parallel do map(to: f%u)
    do i = 1, 4
      a(i) = a(i) + 1
      if (present(f)) a(i) = a(i) + f%u(i)
    end do
    !$omp target map(to: f%inner%w)
    if (present(f)) a(1) = a(1) + f%inner%w(1)
    !$omp end target
  end subroutine
end module

program component_of_absent_class
  use fields
  implicit none
  type(field) :: f
  real :: a(4)
  a = 0
  call add(a)
  if (any(a /= 1)) error stop 'FAIL'
  f = field(4, [1., 2., 3., 4.], layer([10.]))
  call add(a, f)
  if (any(a /= [13., 4., 5., 6.])) error stop 'FAIL'
  deallocate(f%u, f%inner%w)
  print *, 'PASS'
end program

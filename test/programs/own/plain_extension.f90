! A polymorphic record with no allocatable component moves with all of its dynamic type.
! modes: device
program plain_extension
  use iso_c_binding
  use omp_lib
  implicit none
  type :: base
    integer :: n = 1
  end type
  type, extends(base) :: extended
    integer :: more(16) = 2
  end type
  type(extended), target :: e
  call visit(e)
  print *, 'PASS'
contains
  subroutine visit(b)
    class(base), target :: b
    !$omp target data map(to: b)
    if (omp_target_is_present(c_loc(e%n), omp_get_default_device()) == 0) error stop 'FAIL: the base'
    if (omp_target_is_present(c_loc(e%more(16)), omp_get_default_device()) == 0) error stop 'FAIL: the extension'
    !$omp end target data
  end subroutine
end program

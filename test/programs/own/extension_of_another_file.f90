! A polymorphic record moves with the allocatable components of a dynamic type that the mapping file does not know.
! modes: device
!--- base.f90
module bases
  implicit none
  type :: base
    integer, allocatable :: u(:)
  end type
contains
  subroutine enter(b)
    class(base) :: b
    !$omp target enter data map(to: b)
  end subroutine
  subroutine leave(b)
    class(base) :: b
    !$omp target exit data map(release: b)
  end subroutine
end module
!--- main.f90
program extension_of_another_file
  use bases
  use iso_c_binding
  use omp_lib
  implicit none
  type, extends(base) :: extended
    integer, allocatable :: v(:)
  end type
  type(extended), target :: e
  allocate(e%u(4), e%v(4), source=1)
  call enter(e)
  if (omp_target_is_present(c_loc(e%u), omp_get_default_device()) == 0) error stop 'FAIL: the base'
  if (omp_target_is_present(c_loc(e%v), omp_get_default_device()) == 0) error stop 'FAIL: the extension'
  call leave(e)
  deallocate(e%u, e%v)
  print *, 'PASS'
end program

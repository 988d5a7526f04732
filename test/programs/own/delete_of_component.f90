! Deleting a component leaves its record on the device.
! modes: device
program delete_of_component
  use iso_c_binding
  use omp_lib
  implicit none
  type :: state
    integer :: n
    integer, allocatable :: u(:)
  end type
  type(state), target :: s
  s%n = 1
  !$omp target enter data map(to: s)
  allocate(s%u(4), source=2)
  !$omp target enter data map(to: s%u)
  !$omp target exit data map(delete: s%u)
  if (omp_target_is_present(c_loc(s%n), omp_get_default_device()) == 0) error stop 'FAIL: the record has left'
  deallocate(s%u)
  !$omp target exit data map(delete: s)
  print *, 'PASS'
end program

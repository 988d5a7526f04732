! A data region maps whatever can be reached inside it: by a callee, a pointer, a second dummy or a query.
! levels: -O2
! modes: device
! product-flags: --offload-check
! warns: old values of 'given'
module reached
  use iso_c_binding
  use omp_lib
  implicit none
  integer :: named(10)
contains
  subroutine bump_named()
    !$omp target
    named = named + 1
    !$omp end target
  end subroutine
  subroutine bump(a)
    integer :: a(10)
    !$omp target
    a(1) = a(1) + 1
    !$omp end target
  end subroutine
  integer function through_twin(a, twin) result(got)
    integer :: a(10), twin(10)
    !$omp target data map(to: a)
    !$omp target map(alloc: twin) map(from: got)
    got = twin(1)
    !$omp end target
    !$omp end target data
  end function
end module

program data_region_reached_indirectly
  use reached
  implicit none
  integer :: given(10), of_host(10), written(10)
  integer, target :: aimed(10), asked(10)
  integer, pointer :: aim(:)
  type(c_ptr) :: address
  procedure(bump_named), pointer :: action
  named = 1; given = 1; of_host = 1; aimed = 1; written = 1
  aim => aimed
  action => bump_named
  address = c_loc(asked)
  ! Each kernel's write is lost, as the region holds the data and does not bring it back.
  !$omp target data map(to: named)
  call bump_named()
  !$omp end target data
  !$omp target data map(to: named)
  call action()
  !$omp end target data
  !$omp target data map(to: given)
  call bump(given)
  !$omp end target data
  !$omp target data map(to: of_host)
  call bump_of_host()
  !$omp end target data
  !$omp target data map(to: aimed)
  !$omp target
  aim(1) = 2
  !$omp end target
  !$omp end target data
  !$omp target data map(tofrom: written)
  written(1) = 2
  !$omp end target data
  if (any([named(1), given(1), of_host(1), aimed(1), written(1)] /= 1)) error stop 'FAIL: not mapped'
  !$omp target data map(alloc: asked)
  if (omp_target_is_present(address, omp_get_default_device()) == 0) error stop 'FAIL: not present'
  !$omp end target data
  given = 5
  if (through_twin(given, given) /= 5) error stop 'FAIL: twin'
  print *, 'PASS'
contains
  subroutine bump_of_host()
    !$omp target
    of_host(1) = 2
    !$omp end target
  end subroutine
end program

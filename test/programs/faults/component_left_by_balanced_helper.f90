! A balanced entry and exit of a component leaves it resident, as its records' entry made it.
! modes: device
! levels: -O0
! fails: wrong value: FAIL
module shapes
  implicit none
  type :: patch
    real, allocatable :: u(:)
  end type
contains
  subroutine enter_patches(p)
    type(patch) :: p(:)
    !$omp target enter data map(to: p)
  end subroutine
  subroutine enter_fields(p)
    type(patch) :: p(:)
    !$omp target enter data map(to: p(1)%u)
  end subroutine
  subroutine fetch_fields(p)
    type(patch) :: p(:)
    !$omp target exit data map(from: p(1)%u)
  end subroutine
  subroutine fetch_patches(p)
    type(patch) :: p(:)
    !$omp target exit data map(from: p)
  end subroutine
  subroutine advance(p)
    type(patch) :: p(:)
    !$omp target map(to: p(1)%u)
    p(1)%u(1) = p(1)%u(1) + 1
    !$omp end target
  end subroutine
end module
program component_left_by_balanced_helper
  use shapes
  type(patch) :: p(1)
  allocate(p(1)%u(8), source=1.0)
  call enter_patches(p)
  call enter_fields(p)
  call fetch_fields(p)
  call advance(p)
  call fetch_patches(p)
  if (p(1)%u(1) /= 2) error stop 'FAIL 1'
  print *, 'PASS'
end program

! An exit of the records does not drop a provisional reference that has gone already.
! modes: device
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
  subroutine leave_patches(p)
    type(patch) :: p(:)
    !$omp target exit data map(release: p)
  end subroutine
  subroutine advance(p)
    type(patch) :: p(:)
    !$omp target map(to: p(1)%u)
    p(1)%u(1) = p(1)%u(1) + 1
    !$omp end target
  end subroutine
end module
program component_entered_twice_by_hand
  use shapes
  type(patch) :: p(1)
  allocate(p(1)%u(8), source=1.0)
  call enter_patches(p)
  call enter_fields(p)
  call fetch_fields(p)
  call enter_fields(p)
  call advance(p)
  call leave_patches(p)
  call fetch_fields(p)
  if (p(1)%u(1) /= 2) error stop 'FAIL 1'
  print *, 'PASS'
end program

! A deep copy that two routines enter, and that one routine releases, leaves nothing on the device.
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
  subroutine leave(p)
    type(patch) :: p(:)
    !$omp target update from(p(1)%u)
    !$omp target exit data map(release: p(1)%u)
    !$omp target exit data map(release: p)
  end subroutine
  subroutine advance(p)
    type(patch) :: p(:)
    !$omp target
    p(1)%u(1) = p(1)%u(1) + 1
    !$omp end target
  end subroutine
end module
program deep_copy_left_in_one_routine
  use shapes
  type(patch) :: p(1)
  integer :: run
  allocate(p(1)%u(8))
  do run = 1, 2
    p(1)%u = 10 * run
    call enter_patches(p)
    call enter_fields(p)
    call advance(p)
    call leave(p)
    if (p(1)%u(1) /= 10 * run + 1) error stop 'FAIL 1'
  end do
  print *, 'PASS'
end program

! An exit of the records drops no reference to a component that their entry did not take.
! modes: device
module shapes
  implicit none
  type :: patch
    real, allocatable :: u(:)
  end type
contains
  subroutine enter(p)
    type(patch) :: p(:)
    !$omp target enter data map(to: p)
    !$omp target enter data map(to: p(1)%u)
  end subroutine
  subroutine leave_patches(p)
    type(patch) :: p(:)
    !$omp target exit data map(release: p)
  end subroutine
  subroutine fetch_fields(p)
    type(patch) :: p(:)
    !$omp target exit data map(from: p(1)%u)
  end subroutine
  subroutine advance(p)
    type(patch) :: p(:)
    !$omp target
    p(1)%u(1) = p(1)%u(1) + 1
    !$omp end target
  end subroutine
end module
program deep_copy_entered_in_one_routine
  use shapes
  type(patch) :: p(1)
  integer :: run
  allocate(p(1)%u(8))
  do run = 1, 2
    p(1)%u = 10 * run
    call enter(p)
    call advance(p)
    call leave_patches(p)
    call fetch_fields(p)
    if (p(1)%u(1) /= 10 * run + 1) error stop 'FAIL 1'
  end do
  print *, 'PASS'
end program

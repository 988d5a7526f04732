! An exit that lists a record beside its component leaves nothing that could confuse the next entry.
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
  subroutine leave_patches(p)
    type(patch) :: p(:)
    !$omp target exit data map(release: p)
  end subroutine
  subroutine enter_field(q)
    type(patch) :: q
    !$omp target enter data map(to: q%u)
  end subroutine
  subroutine fetch_field(q)
    type(patch) :: q
    !$omp target exit data map(from: q%u)
  end subroutine
  subroutine update_and_release_field(q)
    type(patch) :: q
    !$omp target update from(q%u)
    !$omp target exit data map(release: q%u)
  end subroutine
  subroutine leave_all(q)
    type(patch) :: q
    !$omp target exit data map(release: q, q%u)
  end subroutine
  subroutine advance(u)
    real :: u(8)
    !$omp target map(tofrom: u)
    u(1) = u(1) + 1
    !$omp end target
  end subroutine
end module
program receipt_outlives_record
  use shapes
  type(patch) :: p(1)
  integer :: run
  allocate(p(1)%u(8), source=1.0)
  call enter_patches(p)
  call enter_field(p(1))
  call fetch_field(p(1))
  call leave_all(p(1))
  ! Nothing is mapped now.
  do run = 1, 2
    p(1)%u = 10 * run
    call enter_patches(p)
    call enter_field(p(1))
    call advance(p(1)%u)
    call update_and_release_field(p(1))
    call leave_patches(p)
    if (p(1)%u(1) /= 10 * run + 1) error stop 'FAIL'
  end do
  print *, 'PASS'
end program

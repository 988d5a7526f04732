! Deep copies by hand keep working: the record first, then each component, pointer or allocatable.
! modes: device
include 'support.inc'
module blocks
  implicit none
  type :: block
    integer :: n
    integer, allocatable :: u(:)
    integer, pointer :: p(:)
  end type
contains
  subroutine add(b)
    type(block) :: b(:)
    integer :: i, k
    !$omp target teams distribute parallel do collapse(2)
    do k = 1, size(b)
      do i = 1, 3
        b(k)%u(i) = b(k)%u(i) + b(k)%p(i) + b(k)%n
      end do
    end do
  end subroutine

  subroutine through_dummy(b)
    type(block) :: b(:)
    integer :: k
    !$omp target enter data map(to: b)
    do k = 1, size(b)
      !$omp target enter data map(to: b(k)%u, b(k)%p)
      b(k)%p = -1
    end do
    call add(b)
    do k = 1, size(b)
      !$omp target exit data map(from: b(k)%u) map(release: b(k)%p)
    end do
    !$omp target exit data map(delete: b)
  end subroutine
end module
program record_copied_by_hand
  use blocks
  use support
  implicit none
  type(block) :: row(2), one
  integer :: k
  do k = 1, 2
    row(k)%n = 100
    row(k)%u = [1, 2, 3]
    allocate(row(k)%p(3), source=10 * k)
  end do
  call through_dummy(row)
  call expect(all(row(1)%u == [111, 112, 113]) .and. all(row(2)%u == [121, 122, 123]), 'an assumed-shape array')

  one%n = 100
  one%u = [1, 2, 3]
  allocate(one%p(3), source=10)
  !$omp target enter data map(to: one)
  !$omp target enter data map(to: one%u)
  !$omp target enter data map(to: one%p)
  one%p = -1
  !$omp target teams distribute parallel do
  do k = 1, 3
    one%u(k) = one%u(k) + one%p(k) + one%n
  end do
  !$omp target update from(one%u)
  !$omp target exit data map(delete: one%u, one%p)
  !$omp target exit data map(delete: one)
  call expect(all(one%u == [111, 112, 113]), 'one record')
  deallocate(row(1)%p, row(2)%p, one%p, row(1)%u, row(2)%u, one%u)
  print *, 'PASS'
end program

! Data directives leave a pointer's target alone, and a kernel that swaps between two pointers finds both.
! max-bytes-to: 8000
! max-bytes-from: 8000
module buffers
  implicit none
  type :: ring
    integer, pointer :: old(:), new(:), history(:)
    integer, allocatable :: weight(:)
    type(ring), pointer :: self
  end type
contains
  subroutine relax(r)
    type(ring), allocatable :: r(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 4
      r(2)%new(i) = r(2)%self%old(i) + r(2)%weight(i)
    end do
  end subroutine
end module
program record_pointers_stay_behind
  use buffers
  implicit none
  type(ring), allocatable, target :: r(:)
  integer, target :: a(4) = 0, b(4) = 0, history(100000) = 0
  integer, pointer :: spare(:)
  integer :: step
  allocate(r(2))
  r(1) = ring(null(), null(), history, [0], null())
  r(2) = ring(a, b, history, [1, 2, 3, 4], r(2))
  !$omp target data map(to: r)
  do step = 1, 3
    call relax(r)
    spare => r(2)%old
    r(2)%old => r(2)%new
    r(2)%new => spare
  end do
  !$omp end target data
  if (any(b /= [3, 6, 9, 12]) .or. .not. associated(r(2)%old, b)) error stop 'FAIL'
  deallocate(r)
  print *, 'PASS'
end program

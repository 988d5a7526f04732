! A polymorphic dummy moves with all of a dynamic type that its file does not know: deferred, in arrays, and by updates.
! modes: device
!--- base.f90
module bases
  implicit none
  type :: base
    integer :: n = 1
  end type
contains
  subroutine enter(b)
    class(base) :: b(:)
    !$omp target enter data map(to: b) nowait
    !$omp taskwait
  end subroutine
  subroutine send(b)
    class(base) :: b
    !$omp target update to(b)
  end subroutine
  subroutine leave(b)
    class(base) :: b(:)
    !$omp target exit data map(from: b)
  end subroutine
end module
!--- main.f90
program extension_known_elsewhere
  use bases
  implicit none
  type :: leaf
    integer, allocatable :: w(:)
  end type
  type, extends(base) :: extended
    integer :: more = 2
    type(leaf) :: fixed(2)
    type(leaf), allocatable :: leaves(:)
  end type
  type(extended) :: e(2)
  integer :: k
  do k = 1, 2
    e(k)%fixed(2)%w = [k]
    allocate(e(k)%leaves(2))
    e(k)%leaves(2)%w = [10*k]
  end do
  call enter(e)
  e(2)%more = 3
  e(2)%fixed(2)%w(1) = 4
  call send(e(2))
  e(2)%leaves(2)%w(1) = -1
  !$omp target
  e(2)%leaves(2)%w(1) = e(2)%leaves(2)%w(1) + e(2)%fixed(2)%w(1) + e(2)%more
  !$omp end target
  if (e(2)%leaves(2)%w(1) /= -1) error stop 'FAIL: not resident'
  call leave(e)
  if (e(2)%leaves(2)%w(1) /= 27) error stop 'FAIL'
  do k = 1, 2
    deallocate(e(k)%fixed(2)%w, e(k)%leaves)
  end do
  print *, 'PASS'
end program

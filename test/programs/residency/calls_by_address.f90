! Data stays through a binding and a procedure pointer that are ours. It comes back for those that are not, for a final
! procedure and for an exit handler.
! levels: -O2
! max-bytes-to: 36000
! max-bytes-from: 36000
!--- bump.f90
subroutine bump(x, n)
  implicit none
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine
!--- shapes.f90
module shapes
  implicit none
  real(8), bind(c) :: field(1000)
  real(8) :: last_seen = 0
  type stepper
  contains
    procedure, nopass :: step
  end type
contains
  subroutine step()
    call bump(field, 1000)
  end subroutine
end module
!--- old.f90 stock
module old
  use shapes
  type guard
    integer :: unused = 0
  contains
    final :: finish
  end type
contains
  subroutine peek()
    last_seen = field(500)
  end subroutine
  subroutine finish(self)
    type(guard) :: self
    last_seen = field(600)
  end subroutine
end module
!--- handler.c
#include <stdio.h>
#include <stdlib.h>
extern double field[1000];
static void check(void) { puts(field[700] == 43 ? "PASS" : "FAIL"); }
void watch_exit_(void) { atexit(check); }
!--- main.f90
program calls_by_address
  use old
  implicit none
  class(stepper), allocatable :: object
  type(guard), allocatable :: guarded
  procedure(), pointer :: next
  integer :: k
  call watch_exit()
  allocate(object, guarded)
  field = 0
  do k = 1, 41
    next => step
    if (k == 20) next => peek
    if (mod(k, 2) == 0) call next()
    if (mod(k, 2) == 1) call object%step()
  end do
  if (last_seen /= 19) error stop 'FAIL: pointer'
  call step()
  deallocate(guarded)
  if (last_seen /= 41) error stop 'FAIL: final procedure'
  deallocate(object)
  call step()
  call step()
  stop
end program

! What all solvers of a program share. Each runs in a process of its own.
module state
  use iso_c_binding, only: c_int, c_funptr
  implicit none
  integer, parameter :: n = 31, rows = 5, columns = 6, modulus = 1009
  integer :: global(n), mailbox
  ! LLVM cannot know that it stays 0, so it cannot count the trips of a loop that adds it.
  integer :: zero = 0
  ! Its name is like those that flang gives to privatizers.
  type :: private_box_patch
    integer :: cells
    integer, allocatable :: u(:)
  end type
  abstract interface
    subroutine any_job(a, k, step, total)
      import
      integer :: a(n), k, step, total
    end subroutine
  end interface
  type :: agent
    procedure(any_job), pointer, nopass :: job
  contains
    procedure :: perform
  end type
  class(agent), allocatable :: hired
  interface
    integer(c_int) function atexit(handler) bind(c)
      import
      type(c_funptr), value :: handler
    end function
    integer(c_int) function putchar(code) bind(c)
      import
      integer(c_int), value :: code
    end function
  end interface
contains
  subroutine perform(self, a, k, step, total)
    class(agent) :: self
    integer :: a(n), k, step, total
    call self%job(a, k, step, total)
  end subroutine
  ! An exit handler. Fortran's units are closed by then.
  subroutine print_global() bind(c)
    integer :: place, status
    do place = 3, 0, -1
      status = putchar(iachar('0') + mod(mod(sum(global), modulus) / 10**place, 10))
    end do
    status = putchar(10)
  end subroutine
end module

! What the programs in this folder share.
module support
  use iso_c_binding, only: c_int
  implicit none
  !> Deferred work that has `depend(in: gate)` cannot start until `hold` lets it.
  integer :: gate = 0
  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value :: microseconds
    end function
  end interface
contains
  subroutine hold()
    !$omp task depend(out: gate)
    gate = usleep(150000)
    !$omp end task
  end subroutine

  !> Overwrites the frames of routines that have returned.
  recursive subroutine scribble()
    integer, volatile :: junk(8192)
    junk = -1
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop 'FAIL: ' // what
  end subroutine
end module

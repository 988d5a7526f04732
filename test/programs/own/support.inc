! What the programs in this folder share.
module support
  use iso_c_binding, only: c_int, c_size_t
  implicit none
  !> Deferred work that has `depend(in: gate)` cannot start until `hold` lets it.
  integer :: gate = 0
  type, bind(c) :: heap_counts
    integer(c_size_t) :: arena, ordblks, smblks, hblks, mapped_bytes, usmblks, fsmblks, used_bytes, fordblks, keepcost
  end type
  interface
    type(heap_counts) function mallinfo2() bind(c)
      import :: heap_counts
    end function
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

  !> What the C library's allocator has handed out. It needs `! env: LD_PRELOAD=`.
  integer(c_size_t) function bytes_in_use()
    type(heap_counts) :: counts
    counts = mallinfo2()
    bytes_in_use = counts%mapped_bytes + counts%used_bytes
  end function

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop 'FAIL: ' // what
  end subroutine
end module

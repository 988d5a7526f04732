! A string is no scalar to OpenMP: a kernel that names it in no clause uses the mapped one.
include 'support.inc'
module writing
  use support
  implicit none
contains
  subroutine stamp(long, short, any_length)
    character(20) :: long
    character(2) :: short
    character(*) :: any_length
    !$omp target
    long(20:20) = 'L'
    short(2:2) = 'S'
    any_length(len(any_length):) = 'A'
    !$omp end target
  end subroutine

  subroutine put(text)
    !$omp declare target
    character(*) :: text
    text(1:1) = 'C'
  end subroutine

  subroutine stamp_indirectly(by_call, by_pointer)
    character(20) :: by_call
    character(11), target :: by_pointer
    !$omp target nowait
    call put(by_call)
    block
      character(:), pointer :: view
      view => by_pointer
      view(1:1) = 'P'
    end block
    !$omp end target
    !$omp taskwait
  end subroutine

  !> The launch comes before the task that it depends on has changed the string.
  integer function first_after_task(text) result(code)
    character(2) :: text
    !$omp task shared(text) depend(out: text)
    if (usleep(100000) == 0) text = 'T.'
    !$omp end task
    !$omp target nowait map(from: code) depend(in: text)
    code = ichar(text(1:1))
    !$omp end target
    !$omp taskwait
  end function

  integer function last_of_huge() result(code)
    character(20000000), save :: text
    text(len(text):) = 'H'
    !$omp target map(from: code)
    code = ichar(text(len(text):))
    !$omp end target
  end function
end module

program string_written_in_no_clause
  use support
  use writing
  implicit none
  character(20) :: long
  character(2) :: short
  character(11) :: other
  long = repeat('.', 20); short = '..'; other = repeat('.', 11)
  !$omp target data map(tofrom: long, short, other)
  call stamp(long, short, other)
  call stamp_indirectly(long, other)
  !$omp end target data
  call expect(long(19:) // short // other(10:) == '.L.S.A', 'the writes')
  call expect(long(1:1) // other(1:1) == 'CP', 'writes by a callee and through a pointer')
  !$omp parallel num_threads(2)
  !$omp single
  call expect(first_after_task(short) == ichar('T'), 'the value that a task has left')
  !$omp end single
  !$omp end parallel
  call expect(last_of_huge() == ichar('H'), 'a string that no stack could hold')
  print *, 'PASS'
end program

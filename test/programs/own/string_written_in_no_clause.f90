! A string is no scalar to OpenMP: a kernel that names it in no clause writes to the mapped one.
include 'support.inc'
module writing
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
  !$omp end target data
  call expect(long(19:) // short // other(10:) == '.L.S.A', 'the writes')
  print *, 'PASS'
end program

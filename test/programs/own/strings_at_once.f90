! A target without nowait gets whole firstprivate strings too.
include 'support.inc'
program strings_at_once
  use support
  implicit none
  character(3) :: short, table(2, 2)
  character(:), allocatable :: text, missing
  integer :: seen(4)
  short = 'abc'; table = 'def'; table(2, 2) = 'ghi'; text = 'a longer text'
  !$omp target firstprivate(short, table, text, missing) map(from: seen)
  seen(1) = ichar(short(3:3))
  seen(2) = ichar(table(2, 2)(3:3))
  seen(3) = ichar(text(13:13))
  seen(4) = merge(1, 0, allocated(missing))
  !$omp end target
  call expect(all(seen == [ichar(['c', 'i', 't']), 0]), 'last characters')
  deallocate(text)
  print *, 'PASS'
end program

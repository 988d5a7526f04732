! An optional string of no characters is present in a kernel.
module words
contains
  subroutine measure(text, length)
    character(*), optional :: text
    integer :: length
    !$omp target map(from: length)
    length = -1
    if (present(text)) length = len(text)
    !$omp end target
    !$omp target firstprivate(text) map(tofrom: length)
    if (.not. present(text)) length = -1
    !$omp end target
  end subroutine
end module
program empty_optional_string
  use words
  integer :: length
  call measure('', length)
  if (length /= 0) error stop 'FAIL'
  print *, 'PASS'
end program

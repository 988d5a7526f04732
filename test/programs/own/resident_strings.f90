! A string in no clause is the resident one, and a firstprivate string is the host's.
! modes: device
include 'support.inc'
program resident_strings
  use support
  implicit none
  character(16) :: word
  word = 'host'
  !$omp target enter data map(to: word)
  !$omp target map(tofrom: word)
  word(1:1) = 'd'
  !$omp end target
  call expect(first_of(word) == iachar('d'), 'the string in no clause')
  call expect(first_of_copy(word) == iachar('h'), 'the firstprivate string')
  !$omp target exit data map(delete: word)
  call expect(ends(word(1:3), word(2:4)) == iachar('h') + iachar('t'), 'the strings that overlap')
  print *, 'PASS'
contains
  integer function first_of(text) result(code)
    character(16), intent(in) :: text
    !$omp target map(from: code)
    code = iachar(text(1:1))
    !$omp end target
  end function

  integer function first_of_copy(text) result(code)
    character(*), intent(in) :: text
    !$omp target firstprivate(text) map(from: code)
    code = iachar(text(1:1))
    !$omp end target
  end function

  integer function ends(left, right) result(code)
    character(*), intent(in) :: left, right
    !$omp target firstprivate(left, right) map(from: code)
    code = iachar(left(1:1)) + iachar(right(3:3))
    !$omp end target
  end function
end program

! What a kernel writes to a string in no clause comes back, and nothing is copied to a literal.
! levels: -O0 -O2
module first
  character(3) :: short0
  character(20) :: long0
end module

module relay
  use first, short => short0, long => long0
  implicit none
contains
  subroutine stamp(text, mark)
    character(*) :: text
    character(*), intent(in) :: mark
    !$omp target
    text(2:2) = letter(mark)
    !$omp end target
  end subroutine

  subroutine stamp_without_intent(text, mark)
    character(*) :: text, mark
    !$omp target
    text(1:1) = letter(mark)
    !$omp end target
  end subroutine

  subroutine stamp_in_parallel(text, mark, suffix)
    character(*) :: text, mark
    character(*), optional :: suffix
    !$omp parallel num_threads(2)
    !$omp single
    !$omp target
    text(3:3) = mark(2:2)
    if (present(suffix)) text(4:4) = suffix(2:2)
    !$omp end target
    !$omp end single
    !$omp end parallel
  end subroutine

  character function letter(word)
    !$omp declare target
    character(*), intent(in) :: word
    letter = word(1:1)
  end function
end module

program strings_in_no_clause
  use relay
  implicit none
  character(12) :: local, own
  character(2, kind=4) :: wide
  short = 'abc'; long = 'abcdefghijklmnopqrst'; local = 'abcdefghijkl'; own = 'kept'; wide = 4_'ab'
  !$omp target firstprivate(own)
  own(1:1) = short(3:3)
  short(2:2) = own(1:1)
  long(20:20) = own(2:2)
  local(12:12) = '!'
  wide(2:2) = 4_'z'
  !$omp end target
  if (short /= 'acc' .or. long(19:) /= 'se' .or. local /= 'abcdefghijk!' .or. own /= 'kept') error stop 1
  if (wide /= 4_'az') error stop 2
  call stamp(local, 'XY')
  call stamp_in_parallel(local, 'XY')
  if (local /= 'aXYdefghijk!') error stop 3
  call stamp_in_parallel(local, 'PQ', 'RS')
  if (local /= 'aXQSefghijk!') error stop 4
  call stamp_without_intent(local, 'Z')
  if (local /= 'ZXQSefghijk!') error stop 5
  print *, 'PASS'
end program

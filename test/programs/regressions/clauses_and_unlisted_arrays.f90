! Which arrays are firstprivate depends on their own directive alone: not on the names that they go by, on
! the line before, or on another target of the same line.
! modes: device
!--- state.f90
module state
  integer :: table(4), other(4)
end module
module middle
  use state
end module
!--- main.F90
program clauses_and_unlisted_arrays
  use middle, renamed => other
  implicit none
  integer :: first(2), second, a_name_that_makes_the_line_long(3), another_name_that_is_just_as_long(3), i, last
  common /block/ first, second
  table = 1
  renamed = 2
  first = 3
  second = 4

  !$omp target enter data map(alloc: a_name_that_makes_the_line_long) map(alloc: another_name_that_is_just_as_long)
  !$omp target firstprivate(table)
  table(1) = 10
  !$omp end target
  !$omp target exit data map(delete: a_name_that_makes_the_line_long, another_name_that_is_just_as_long)
  if (table(1) /= 1) error stop 'FAIL: after a long directive'

  !$omp target firstprivate(renamed)
  renamed(1) = renamed(1) + 10
  table(1) = renamed(1)
  !$omp end target
  if (table(1) /= 12 .or. renamed(1) /= 2) error stop 'FAIL: beside a renamed array'

  !$omp target firstprivate(/block/, renamed)
  renamed(2) = first(2) + second
  table(2) = renamed(2)
  !$omp end target
  if (table(2) /= 7 .or. renamed(2) /= 2) error stop 'FAIL: beside a common block'

  last = 0
  !$omp target parallel do firstprivate(last, renamed) lastprivate(last)
  do i = 1, 4
    renamed(i) = 0
    table(i) = i
    last = i
  end do
  if (table(4) /= 4 .or. any(renamed /= 2)) error stop 'FAIL: on a combined construct'

  !$omp target defaultmap(to: aggregate) map(from: i)
  table(1) = table(2) + 40
  i = table(1)
  !$omp end target
  if (i /= 42 .or. table(1) /= 1) error stop 'FAIL: under defaultmap'

#line 100
  !$omp target firstprivate(table)
  table(3) = 30
  !$omp end target
#line 100
  !$omp target
  table(4) = 40
  !$omp end target
  if (table(3) /= 3 .or. table(4) /= 40) error stop 'FAIL: two targets of one line'
  print *, 'PASS'
end program

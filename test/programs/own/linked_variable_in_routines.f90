! Device routines, in its own file and in another, use the mapped copy of a `declare target link` array.
!--- data.f90
module data
  implicit none
  integer :: table(4) = 0
  !$omp declare target link(table)
contains
  integer function own_entry(i)
    !$omp declare target
    integer, value :: i
    own_entry = table(i)
  end function
  subroutine send()
    !$omp target enter data map(to: table)
  end subroutine
  subroutine release()
    !$omp target exit data map(release: table)
  end subroutine
end module
!--- main.f90
module user
  use data
  implicit none
contains
  integer function other_entry(i)
    !$omp declare target
    integer, value :: i
    other_entry = table(i)
  end function
end module
program linked_variable_in_routines
  use user
  implicit none
  integer :: got
  table = [1, 20, 300, 4000]
  call send()
  !$omp target map(from: got)
  got = own_entry(2) + other_entry(3)
  !$omp end target
  call release()
  if (got /= 320) error stop 'FAIL'
  print *, 'PASS'
end program

! Listed data that the kernel reaches by another name is still mapped.
! modes: device
include 'support.inc'
module tables
  implicit none
  integer, allocatable :: table(:)
  !$omp declare target(table)
contains
  integer function first_entry()
    !$omp declare target
    first_entry = table(1)
  end function
  subroutine through_dummy(same, seen)
    integer, allocatable :: same(:)
    integer :: seen
    !$omp target map(to: same) map(from: seen)
    seen = first_entry()
    !$omp end target
  end subroutine
end module
program unused_but_reached
  use support
  use tables
  implicit none
  integer, target :: values(8)
  integer, pointer :: view(:)
  integer :: seen
  allocate(table(2), source=11)
  call through_dummy(table, seen)
  call expect(seen == 11, 'a dummy that stands for a device global')
  values = 3
  call through_pointer(values, values)
  call expect(values(8) == 4, 'an assumed-size dummy')
  view => values(2:5)
  !$omp target map(to: values) map(from: seen)
  view(1) = 70
  seen = view(2)
  !$omp end target
  call expect(seen == 3 .and. values(2) == 3, 'a pointer into data that is mapped `to`')
  deallocate(table)
  print *, 'PASS'
contains
  subroutine through_pointer(whole, open_ended)
    integer, target :: whole(8), open_ended(*)
    !$omp target map(tofrom: whole)
    open_ended(8) = open_ended(1) + 1
    !$omp end target
  end subroutine
end program

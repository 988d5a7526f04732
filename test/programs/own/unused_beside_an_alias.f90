! A map that the kernel never names still brings the data that it reads under another name.
include 'support.inc'
module reading
  implicit none
contains
  integer function through_empty_section(owner, view) result(seen)
    integer :: owner(:), view(:), none
    none = 0
    !$omp target map(to: owner) map(to: view(1:none)) map(from: seen)
    seen = view(7)
    !$omp end target
  end function

  integer function through_assumed_size(owner, view) result(seen)
    integer :: owner(10), view(*)
    !$omp target map(to: owner) map(to: view(1:1)) map(from: seen)
    seen = view(7)
    !$omp end target
  end function

  integer function through_room(owner, view) result(seen)
    integer :: owner(10), view(10)
    !$omp target map(to: owner) map(alloc: view) map(from: seen)
    seen = view(7)
    !$omp end target
  end function

  subroutine through_target(owner, view)
    integer, target :: owner(:), view(:)
    !$omp target map(tofrom: owner) map(to: view)
    view(7) = -1
    !$omp end target
  end subroutine
end module

program unused_beside_an_alias
  use support
  use reading
  implicit none
  integer, target :: a(10)
  integer :: i
  a = [(100 + i, i = 1, 10)]
  call expect(through_empty_section(a, a) == 107, 'an empty section')
  a = a + 100
  call expect(through_assumed_size(a, a) == 207, 'a short section')
  a = a + 100
  call expect(through_room(a, a) == 307, 'a map that copies nothing')
  call through_target(a, a)
  call expect(a(7) == -1, 'a write that only the unused map returns')
  print *, 'PASS'
end program

! Components on both sides of a large one travel without it, also two pointers deep.
! modes: device
! max-bytes-to: 4000
! max-bytes-from: 400
include 'support.inc'
program narrow_several_components
  use support
  implicit none
  type :: leaf
    integer :: values(3)
  end type
  type :: box
    integer :: head(4), ballast(100000)
    integer, allocatable :: cells(:)
    type(leaf) :: tail
  end type
  type(box), pointer :: s
  integer :: i
  allocate(s)
  allocate(s%cells(4), source=0)
  s%head = [1, 2, 3, 4]; s%ballast = 9; s%tail%values = 10
  !$omp target map(from: s%cells) map(to: s%head, s%tail%values)
  do i = 1, 4
    s%cells(i) = s%head(i) * s%tail%values(3)
  end do
  !$omp end target
  call expect(all(s%cells == [10, 20, 30, 40]) .and. all(s%ballast == 9), 'values')
  deallocate(s)
  print *, 'PASS'
end program

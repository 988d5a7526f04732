! Allocatables move with their record from any depth, in arrays of every kind, and nothing stays present.
! modes: device
include 'support.inc'
module mesh
  implicit none
  type :: leaf
    integer :: tag = 0
    integer, allocatable :: w(:, :), one, never(:), empty(:)
    character(:), allocatable :: label
  end type
  type :: chain
    integer :: value
    type(chain), allocatable :: next
  end type
  type :: tree
    type(leaf) :: single, pair(0:1)
    type(leaf), allocatable :: many(:)
    type(chain) :: links
  end type
  type(tree) :: global
contains
  impure elemental subroutine fill(l, value)
    type(leaf), intent(inout) :: l
    integer, intent(in) :: value
    if (.not. allocated(l%w)) allocate(l%w(-1:1, 2), l%one, l%empty(0))
    l%tag = value
    l%w = value
    l%one = value
    l%label = repeat(achar(64 + value), 9)
  end subroutine

  subroutine fill_tree(t, value)
    type(tree), intent(inout) :: t
    integer, intent(in) :: value
    if (.not. allocated(t%many)) allocate(t%many(3), t%links%next)
    if (.not. allocated(t%links%next%next)) allocate(t%links%next%next)
    call fill(t%single, value)
    call fill(t%pair, value)
    call fill(t%many, value)
    t%links%next%next%value = value
  end subroutine

  subroutine double(trees)
    type(tree) :: trees(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(trees)
      trees(i)%single%w(1, 2) = 2 * trees(i)%single%w(1, 2)
      trees(i)%pair(1)%one = 2 * trees(i)%pair(1)%one
      trees(i)%many(3)%w(-1, 1) = 2 * (iachar(trees(i)%many(3)%label(9:9)) - 64)
      trees(i)%links%next%next%value = 2 * trees(i)%links%next%next%value
      trees(i)%many(2)%tag = merge(-1, 2, allocated(trees(i)%many(2)%never) .or. .not. allocated(trees(i)%many(2)%empty))
    end do
  end subroutine

  elemental logical function is_doubled(t)
    type(tree), intent(in) :: t
    is_doubled = all([t%single%w(1, 2), t%pair(1)%one, t%many(3)%w(-1, 1), t%links%next%next%value, t%many(2)%tag] == 2) &
      .and. t%many(1)%one == 1
  end function
end module
program records_at_every_depth
  use iso_c_binding, only: c_loc
  use omp_lib
  use mesh
  use support
  implicit none
  type(tree), target :: fixed(2)
  type(tree), allocatable, target :: heap(:)
  integer :: seen
  allocate(heap(2))
  call fill_all(1)
  !$omp target enter data map(to: fixed, heap, global)
  !$omp target enter data map(to: heap)
  call fill_all(5)
  call double(fixed)
  call double(heap)
  !$omp target map(from: seen)
  seen = global%many(2)%w(0, 2)
  !$omp end target
  call expect(seen == 1 .and. heap(1)%many(2)%tag == 5, 'a launch copied what was present')
  !$omp target update from(heap)
  !$omp target exit data map(from: fixed) map(delete: heap, global)
  call expect(all(is_doubled(fixed)) .and. all(is_doubled(heap)), 'wrong values')
  call expect(omp_target_is_present(c_loc(fixed), 0) == 0 .and. omp_target_is_present(c_loc(heap), 0) == 0, 'a record stayed')
  call expect(omp_target_is_present(c_loc(heap(2)%many(3)%w), 0) == 0, 'a component stayed')
  print *, 'PASS'
contains
  subroutine fill_all(value)
    integer, intent(in) :: value
    integer :: i
    do i = 1, 2
      call fill_tree(fixed(i), value)
      call fill_tree(heap(i), value)
    end do
    call fill_tree(global, value)
  end subroutine
end program

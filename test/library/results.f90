! Collects the results of a case as complex numbers, compares them, and holds the cases that need types of their own.
module structures
  implicit none
  type :: label
    character(2) :: name = 'ab'
    integer, allocatable :: marks(:, :)
  end type
  type :: cell
    real(8) :: weight = 7
    real(8), allocatable :: history(:)
    type(label) :: fixed(2)
    type(label), allocatable :: spare(:)
    real, pointer :: unused => null()
  end type
  type :: node
    integer :: value = 1
    type(node), allocatable :: next
  end type
  type :: shape_base
    integer :: sides = 3
  end type
  type, extends(shape_base) :: prism
    real, allocatable :: heights(:)
  end type
contains
  type(cell) function made_cell(x, y)
    !$omp declare target
    real(8) :: x, y
    if (x > 0) made_cell%weight = x
    if (y > 1) made_cell%history = [x, y]
    if (y > 2) made_cell%history = [y]
    if (x > 2) allocate(made_cell%fixed(2)%marks(2, 0:1), source=4)
    if (x < -2) allocate(made_cell%spare(2))
    if (x < -3) allocate(made_cell%spare(2)%marks(1, 3), source=5)
  end function

  complex(8) function cell_digest(e)
    !$omp declare target
    type(cell) :: e
    integer :: marks
    marks = ichar(e%fixed(1)%name(2:2))
    if (allocated(e%fixed(2)%marks)) marks = marks + e%fixed(2)%marks(2, 0)
    if (allocated(e%history)) marks = marks + 1000 * size(e%history)
    if (allocated(e%spare)) then
      marks = marks + 100
      if (allocated(e%spare(2)%marks)) marks = marks + 10 * e%spare(2)%marks(1, 3)
    end if
    cell_digest = cmplx(e%weight, marks, 8)
    if (allocated(e%history)) cell_digest = cmplx(e%history(size(e%history)), marks, 8)
  end function

  integer function list_digest(length)
    !$omp declare target
    integer :: length, i
    type(node), allocatable :: list, longer
    type(node) :: copy
    allocate(list)
    do i = 1, length
      allocate(longer)
      longer%value = i
      call move_alloc(list, longer%next)
      call move_alloc(longer, list)
    end do
    copy = list
    deallocate(list)
    list_digest = 0
    do while (allocated(copy%next))
      list_digest = mod(3 * list_digest + copy%value, 10007)
      call move_alloc(copy%next, list)
      copy = list
    end do
  end function

  integer function polymorphic_digest(n)
    !$omp declare target
    integer :: n
    class(shape_base), allocatable :: one, other
    class(shape_base), pointer :: made(:), alias(:), shifted(:)
    allocate(prism :: one)
    other = one
    if (n > 0) other = shape_base(n)
    deallocate(one)
    allocate(prism :: made(2))
    alias => made
    shifted(n:) => made
    polymorphic_digest = other%sides + storage_size(other) + storage_size(alias) + lbound(shifted, 1)
    deallocate(made)
  end function

  integer function inquired(array)
    !$omp declare target
    integer :: array(..)
    inquired = size(array) + 10 * sum(shape(array)) + 100 * sum(lbound(array)) + 1000 * sum(ubound(array))
    select rank (array)
    rank (*)
      inquired = 0
    end select
  end function

  integer function strings_resized(strings, length)
    !$omp declare target
    character(*) :: strings(:)
    integer :: length
    character(:), allocatable :: deferred(:)
    character(length), allocatable :: fixed(:)
    character(:), pointer :: pointed
    integer :: status
    allocate(character(length) :: deferred(2), stat=status)
    deferred = strings
    fixed = [character(length + 1) :: strings, 'a']
    allocate(character(length) :: pointed)
    strings_resized = len(deferred) + 10 * len(fixed) + 100 * count(fixed == 'a') + 1000 * len(pointed)
    deallocate(pointed)
  end function
end module

module results
  use structures
  implicit none
  integer, parameter :: room = 400
@INTERFACE@
contains
@PROCEDURES@
  ! Zeros must have one sign, unless the result is rounded.
  elemental logical function is_same(got, right, tolerance)
    complex(8), intent(in) :: got, right
    real(8), intent(in) :: tolerance
    is_same = is_same_part(got%re, right%re) .and. is_same_part(got%im, right%im)
  contains
    pure logical function is_same_part(one, other)
      real(8), intent(in) :: one, other
      is_same_part = (one /= one .and. other /= other) .or. (one == other .and. sign(1d0, one) == sign(1d0, other))
      if (tolerance == 0 .or. is_same_part) return
      is_same_part = one == other .or. abs(one - other) <= tolerance * min(max(abs(right%re), abs(right%im)), huge(one))
    end function
  end function

  logical function agree(got, right, tolerance)
    complex(8) :: got(:), right(:)
    real(8) :: tolerance
    agree = size(got) == size(right)
    if (agree) agree = all(is_same(got, right, tolerance))
  end function

  subroutine show_difference(got, right, tolerance)
    complex(8) :: got(:), right(:)
    real(8) :: tolerance
    integer :: at
    at = min(size(got), size(right))
    at = findloc(is_same(got(:at), right(:at), tolerance), .false., 1)
    print *, '  sizes', size(got), size(right)
    if (at > 0) print *, '  result', at, 'is', got(at), 'and not', right(at)
  end subroutine
end module

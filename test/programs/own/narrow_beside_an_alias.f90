! A structure stays whole when another entry of the target may map it under a second name.
include 'support.inc'
module sharing
  implicit none
  type :: field
    integer :: before, values(4), after, spare(20)
  end type
contains
  integer function total(part, whole)
    class(field) :: part
    type(field) :: whole
    !$omp target map(to: part%values) map(from: total)
    total = part%values(2) + whole%before + whole%after
    !$omp end target
  end function

  integer function two_parts(first, second) result(total)
    class(field) :: first, second
    !$omp target map(to: first%values) map(to: second%before, second%after) map(from: total)
    total = first%values(2) + second%before + second%after
    !$omp end target
  end function

  integer function in_the_gap(part, values) result(total)
    class(field) :: part
    integer :: values(:)
    !$omp target map(to: part%before, part%after) map(from: total)
    total = values(2) + part%before + part%after
    !$omp end target
  end function

  !> These two may be one structure, so neither can be cut down.
  subroutine fill(result, source)
    type(field), pointer :: result, source
    !$omp target map(from: result%values) map(to: source)
    result%values = source%before
    !$omp end target
  end subroutine

  subroutine count_up(part)
    class(field) :: part
    integer :: i
    !$omp target teams distribute parallel do map(from: part%values)
    do i = 1, part%after
      part%values(i) = i
    end do
  end subroutine
end module

program narrow_beside_an_alias
  use support
  use sharing
  implicit none
  type(field), target :: f, g
  type(field), pointer :: first, second
  f = field(100, 20, 3, 0)
  call expect(total(f, f) == 123, 'the whole under another name')
  f = field(400, 50, 6, 0)
  call expect(two_parts(f, f) == 456, 'other components under another name')
  f = field(700, 80, 9, 0)
  call expect(in_the_gap(f, f%values) == 789, 'a component between the listed ones')
  g = field(11, 0, 4, 12)
  first => g
  second => f
  call fill(first, second)
  call expect(all(g%values == 700) .and. g%before == 11 .and. all(g%spare == 12), 'what is not listed, beside a pointer')
  call count_up(g)
  call expect(all(g%values == [1, 2, 3, 4]) .and. all(g%spare == 12), 'what is not listed, and a loop bound')
  print *, 'PASS'
end program

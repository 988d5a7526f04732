! Whatever a combined construct names only in its bounds or counts still reaches the device's kernel.
include 'support.inc'
module limits
  implicit none
  type :: grid
    integer :: first, last, counts(3), spare(50)
    integer, allocatable :: cells(:)
  end type
  integer :: in_module
  integer, allocatable :: sizes(:)
contains
  integer function width(g)
    !$omp declare target
    type(grid) :: g
    width = g%last - g%first + 1
  end function

  subroutine from_dummies(shaped, g, text, hits)
    real :: shaped(:, :)
    class(grid) :: g
    character(*) :: text
    integer :: hits(20), i
    !$omp target teams distribute parallel do map(to: shaped)
    do i = 1, size(shaped, 2)
      hits(i) = hits(i) + 1
    end do
    !$omp target teams loop map(to: text)
    do i = 1, len(text)
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do map(from: g%cells)
    do i = 1, size(g%cells)
      g%cells(i) = i
    end do
  end subroutine
end module

program bounds_of_every_kind
  use support
  use limits
  implicit none
  type :: range
    integer :: step, ends(2)
  end type
  type(range) :: r
  type(grid) :: g
  integer, pointer :: pointed
  integer :: hits(20), table(3), of_host, i, j
  real :: shaped(2, 6)
  allocate(sizes(5:7), source=4)
  allocate(pointed, source=3)
  allocate(g%cells(5))
  r = range(2, [1, 9]); table = [1, 8, 2]; in_module = 7; of_host = 2; shaped = 0
  g%first = 3; g%last = 12; g%spare = 9
  hits = 0
  !$omp target teams distribute parallel do map(to: r)
  do i = r%ends(1), r%ends(2), r%step
    hits(i) = hits(i) + 1
  end do
  call ran(5, 'components')
  !$omp target teams distribute parallel do map(to: table)
  do i = 1, maxval(table)
    hits(i) = hits(i) + 1
  end do
  call ran(8, 'an intrinsic of an array')
  !$omp target teams distribute parallel do collapse(2) map(to: sizes, pointed)
  do j = 1, pointed
    do i = 1, sizes(6)
      hits(4 * j + i) = 1
    end do
  end do
  call ran(12, 'an allocatable and a pointer')
  !$omp target teams loop map(to: in_module) num_teams(table(3)) thread_limit(r%step)
  do i = lbound(sizes, 1), in_module
    hits(i) = hits(i) + 1
  end do
  call ran(3, 'a variable of a module, and counts')
  !$omp target teams distribute parallel do map(to: g%first, g%last)
  do i = 1, width(g)
    hits(i) = hits(i) + 1
  end do
  call ran(10, 'a function')
  call inner()
  call ran(2, 'a variable of the host')
  call from_dummies(shaped, g, 'four', hits)
  call ran(10, 'dummies')
  call expect(all(g%cells == [1, 2, 3, 4, 5]) .and. all(g%spare == 9), 'a listed component as its own bound')
  deallocate(sizes, pointed, g%cells)
  print *, 'PASS'
contains
  subroutine inner()
    integer :: k
    !$omp target teams distribute parallel do map(to: of_host)
    do k = 1, of_host
      hits(k) = hits(k) + 1
    end do
  end subroutine

  subroutine ran(iterations, what)
    integer :: iterations
    character(*) :: what
    call expect(sum(hits) == iterations, what)
    hits = 0
  end subroutine
end program

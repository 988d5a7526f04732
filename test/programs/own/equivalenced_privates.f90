! The private copy of an equivalenced variable has that variable's size and value, whatever shares its storage.
include 'support.inc'
program equivalenced_privates
  use support
  implicit none
  type :: pair
    sequence
    real(8) :: first, second, third
  end type
  real(8) :: whole(40), wide, grid(30, 20), seen(4)
  integer(2) :: narrow, halves(3)
  complex(8) :: z, spare
  character(20) :: text
  character(3) :: brief
  type(pair) :: record
  integer :: i
  equivalence (whole, narrow, wide, halves), (whole(3), z), (whole(9), text, brief), (whole(20), record), (grid, spare)
  whole = [(i, i = 1, 40)]
  text = 'abcdefghijklmnopqrst'
  grid = 7
  !$omp target map(from: seen) map(to: halves)
  seen = [narrow + halves(1) + wide, aimag(z), real(ichar(text(20:20)), 8), real(ichar(brief(3:3)), 8)]
  !$omp end target
  call expect(all(seen == [1, 4, 116, 99]), 'named in no clause')
  !$omp target nowait firstprivate(whole, record) private(grid) map(from: seen)
  grid = 2
  whole(1) = 0
  seen = [whole(40), sum(grid), record%third, whole(1)]
  !$omp end target
  whole(40) = 0
  !$omp taskwait
  call expect(all(seen == [40, 1200, 22, 0]) .and. whole(1) == 1, 'named in clauses')
  !$omp target teams distribute parallel do private(grid) map(from: seen)
  do i = 1, 4
    grid = i
    seen(i) = sum(grid)
  end do
  call expect(all(seen == [600, 1200, 1800, 2400]) .and. all(grid == 7), 'private inside the kernel')
  print *, 'PASS'
end program

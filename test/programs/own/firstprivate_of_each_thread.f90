! Arrays that are firstprivate on a construct inside a kernel, in each layout that the kernel's own loop copies.
program firstprivate_of_each_thread
  implicit none
  type point
    real :: x
    integer(1) :: tag
  end type
  integer, allocatable :: table(:, :), nothing(:)
  integer :: matrix(6, 5), sums(4), i
  type(point) :: points(2)
  character(2) :: words(3)
  allocate(table(0:1, 2))
  table = reshape([1, 2, 3, 4], [2, 2])
  matrix = reshape([(i, i = 1, 30)], [6, 5])
  points = [point(1, 2), point(3, 4)]
  words = ['ab', 'cd', 'ef']
  call add(matrix(6:1:-2, 1:5:2))
  if (any(sums /= [(i + 4 + 26 + 16 + 4 + ichar('f'), i = 1, 4)])) error stop 'FAIL: a strided dummy'
  call add(matrix(:, 2:4))
  if (any(sums /= [(i + 4 + 21 + 14 + 4 + ichar('f'), i = 1, 4)])) error stop 'FAIL: a contiguous dummy'
  call add(matrix(1:0, :))
  if (any(sums /= [(i + 4 + 4 + ichar('f'), i = 1, 4)])) error stop 'FAIL: an empty dummy'
  if (table(0, 1) /= 1) error stop 'FAIL: the original has changed'
  deallocate(table)
  print *, 'PASS'
contains
  subroutine add(part)
    integer :: part(:, :), k
    !$omp target teams distribute parallel do firstprivate(table, nothing, part, points, words) map(from: sums)
    do k = 1, 4
      table(0, 1) = k
      sums(k) = table(0, 1) + table(1, 2) + points(2)%tag + ichar(words(3)(2:2))
      if (size(part) > 0) sums(k) = sums(k) + part(3, 3) + part(2, 2)
      if (allocated(nothing)) sums(k) = -1
    end do
  end subroutine
end program

! Private and firstprivate arrays of every layout: strided, reversed, empty, of strings and of records.
program private_buffer_shapes
  implicit none
  type point
    real(8) :: x
    integer(2) :: tag
  end type
  integer :: matrix(6, 5), answer, i
  character(3) :: words(4)
  type(point) :: points(0:2)
  matrix = reshape([(i, i = 1, 30)], [6, 5])
  call weigh(matrix(2:6:2, 5:1:-2), answer)
  if (answer /= 26 + 2 * 6 + 7) error stop 'FAIL: a strided and reversed dummy'
  call weigh(matrix(1:0, :), answer)
  if (answer /= -1) error stop 'FAIL: an empty dummy'
  call scratch(matrix(3, :), answer)
  if (answer /= 15) error stop 'FAIL: a private row'
  if (any(matrix /= reshape([(i, i = 1, 30)], [6, 5]))) error stop 'FAIL: the original has changed'
  words = ['one', 'two', 'six', 'ten']
  points = [(point(i, 2 * i), i = 1, 3)]
  !$omp target firstprivate(words, points) map(from: answer)
  answer = ichar(words(4)(3:3)) + int(points(2)%x) + points(0)%tag
  words(4) = 'bad'
  points(0)%tag = 0
  !$omp end target
  if (answer /= ichar('n') + 5 .or. words(4) /= 'ten' .or. points(0)%tag /= 2) error stop 'FAIL: strings and records'
  print *, 'PASS'
contains
  subroutine weigh(a, answer)
    integer :: a(0:, :), answer
    !$omp target firstprivate(a) map(from: answer)
    answer = -1
    if (size(a) > 0) then
      a(1, 2) = 7
      answer = a(0, 1) + 2 * a(2, 3) + a(1, 2)
    end if
    !$omp end target
  end subroutine
  subroutine scratch(a, answer)
    integer :: a(:), answer, k
    !$omp target private(a) map(from: answer)
    do k = 1, size(a)
      a(k) = k
    end do
    answer = a(1) + a(2) + a(3) + a(4) + a(5)
    !$omp end target
  end subroutine
end program

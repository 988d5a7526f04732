! Small data of each kind costs no copy, though it changes at every launch. No other pass saves any.
! levels: -O2
! max-copies: 2
module small_kinds
  implicit none
  type inner
    real(8), allocatable :: unused(:)
    integer(2) :: tiny
    integer :: pair(2)
  end type
  type mesh
    integer :: n
    real(8), allocatable :: x(:), y(:, :)
    real(8) :: dx
    type(inner) :: part
    real(8) :: large(100)
    integer(1) :: last
  end type
  type view
    real(8), pointer :: p(:) => null()
    integer :: n
  end type
  integer :: of_module(3)
contains
  subroutine by_record(m, a)
    type(mesh), intent(inout) :: m
    integer :: a(40), i
    !$omp target teams distribute parallel do
    do i = 1, m%n
      a(i) = a(i) + int(m%dx) + m%part%tiny + m%part%pair(mod(i, 2) + 1) + m%last
    end do
  end subroutine
  subroutine by_bounds(m, v, a)
    type(mesh) :: m
    type(view) :: v
    integer :: a(40), i
    !$omp target teams distribute parallel do
    do i = v%n, m%n
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine by_shape(k, n, w, a)
    integer :: k(0:), n, w(n), a(40), i, j
    !$omp target teams distribute parallel do private(j)
    do i = 1, 40
      do j = 1, n
        a(i) = a(i) + k(j - 1) * w(j)
      end do
      a(i) = a(i) + size(k)
    end do
  end subroutine
end module
program small_data_kinds
  use small_kinds
  implicit none
  type(mesh) :: m
  type(view) :: v
  integer :: a(40), expected(40), step, i, n, square(2, 2)
  integer, allocatable :: k(:)
  complex(8) :: z
  allocate(m%x(5), m%part%unused(3))
  a = 0; expected = 0
  !$omp target data map(a)
  do step = 1, 8
    m%n = 30 + step; m%dx = step; m%part%tiny = int(2 * step, 2); m%part%pair = [step, 7]; m%last = int(-step, 1)
    call by_record(m, a)
    expected(:m%n) = expected(:m%n) + [(2 * step + m%part%pair(mod(i, 2) + 1), i = 1, m%n)]
    v%n = step
    call by_bounds(m, v, a)
    expected(step:m%n) = expected(step:m%n) + 1
    n = step
    k = [(i + step, i = 1, n)]
    call by_shape(k, n, [(i, i = 1, n)], a)
    expected = expected + sum(k * [(i, i = 1, n)]) + n
    square = reshape([step, 1, 2, 3 * step], [2, 2]); of_module = step; z = cmplx(step, 2, 8)
    !$omp target map(to: z, square)
    a(1) = a(1) + square(1, 1) + square(2, 2) + of_module(3) + int(z%re * z%im) + k(n)
    !$omp end target
    expected(1) = expected(1) + 7 * step + k(n)
  end do
  !$omp end target data
  if (any(a /= expected)) error stop 'FAIL'
  print *, 'PASS'
end program

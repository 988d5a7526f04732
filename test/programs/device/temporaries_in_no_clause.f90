! In a kernel that is one loop, each thread has its own copy of a scalar that is in no clause. Elsewhere a team shares it.
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
module rounding
contains
  real(8) function whole(x)
    !$omp declare target
    real(8) :: x
    block
      complex(8) :: z
      z = cmplx(nint(x), 0, 8)
      whole = aint(abs(z))
    end block
  end function
end module

program temporaries_in_no_clause
  use rounding
  implicit none
  integer, parameter :: n = 200000
  real(8), allocatable :: a(:), b(:)
  real(8) :: twice, square
  integer :: i, round, flag, seen
  allocate(a(n), b(n))
  a = [(i, i = 1, n)]
  do round = 1, 5
    !$omp target teams distribute parallel do simd
    do i = 1, n
      twice = 2 * a(i)
      square = twice * twice
      b(i) = square - twice
    end do
    if (any(b /= 4 * a * a - 2 * a)) error stop 'FAIL: the threads shared a temporary'
  end do
  !$omp target teams distribute parallel do
  do i = 1, n
    twice = 2 * a(i)
    b(i) = whole(twice) + twice
  end do
  if (any(b /= 4 * a)) error stop 'FAIL: the threads shared a temporary around a call'
  flag = 0
  !$omp target map(from: seen)
  !$omp parallel do
  do i = 1, n
    if (i == n) flag = 1
  end do
  seen = flag
  !$omp end target
  if (seen /= 1) error stop 'FAIL: a shared scalar was lost'
  deallocate(a, b)
  print *, 'PASS'
end program

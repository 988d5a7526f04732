! Temporaries that are large, or of run-time size, stay off the stack. One thread makes that of serial code.
module chain
  implicit none
contains
  real(8) function outer(x)
    !$omp declare target
    real(8) :: x(:)
    outer = middle(x + 1)
  end function

  real(8) function middle(x)
    !$omp declare target
    real(8) :: x(:)
    middle = inner(x * 2)
  end function

  real(8) function inner(x)
    !$omp declare target
    real(8) :: x(:)
    inner = sum(cshift(x, 1))
  end function

  subroutine run(n, a, r)
    integer :: n, i
    real(8) :: a(n, 4), r(4)
    !$omp target teams distribute parallel do map(to: a) map(from: r)
    do i = 1, 4
      r(i) = outer(a(:, i) - 1)
    end do
  end subroutine
end module

program gpu_large_temporaries
  use chain
  implicit none
  integer, parameter :: n = 100000
  type :: point
    real(8) :: weight = 1
  end type
  type(point), allocatable :: points(:)
  real(8) :: line(n), columns(90, 4), r(4), weights
  integer :: i
  line = [(i, i = 1, n)]
  columns = 1
  allocate(points(4))
  call run(90, columns, r)
  !$omp target map(tofrom: line) map(to: points) map(from: weights)
  line = line(n:1:-1) + 1
  block
    type(point), allocatable :: fresh(:)
    allocate(fresh, mold=points)
    weights = sum(fresh%weight)
  end block
  !$omp end target
  deallocate(points)
  print *, merge('PASS', 'FAIL', line(1) == n + 1 .and. line(n) == 2 .and. all(r == 180) .and. weights == 4)
end program

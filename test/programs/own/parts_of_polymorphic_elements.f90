! Parts of elements are found through polymorphic arrays, pointers and inherited components.
module shapes
  implicit none
  type :: base
    integer :: n = 0
    integer, allocatable :: u(:)
  end type
  type, extends(base) :: extended
    integer :: more(5) = 7
  end type
  type :: link
    class(base), pointer :: to(:) => null()
  end type
  type, extends(link) :: chain
    type(link) :: others(2)
  end type
contains
  subroutine pair(p)
    class(base) :: p(:)
    !$omp target map(to: p(3)%u) map(from: p(2)%n)
    p(2)%n = p(3)%u(1)
    !$omp end target
  end subroutine

  subroutine spaced(p)
    type(base) :: p(:)
    !$omp target map(p(2)%u)
    p(2)%u(1) = p(2)%u(1) + 1
    !$omp end target
  end subroutine

  subroutine visit(p)
    class(base) :: p(:)
    !$omp target data map(tofrom: p)
    p(1)%n = 5
    p(2)%n = 6
    !$omp target update to(p(1:1))
    !$omp end target data
  end subroutine
end module

program parts_of_polymorphic_elements
  use shapes
  implicit none
  type(extended), target :: e(3)
  type(extended), target :: b(2, 2)
  type(chain) :: c
  integer :: k
  do k = 1, 3
    e(k)%u = [k]
  end do
  call pair(e)
  if (any(e%n /= [0, 3, 0]) .or. any(e(2)%more /= 7)) error stop 'FAIL: a dummy'
  e(2)%n = 0
  call spaced(e(1:3:2)%base)
  if (e(3)%u(1) /= 4) error stop 'FAIL: gaps'
  e(3)%u(1) = 3
  call visit(e)
  if (e(1)%n /= 5 .or. e(3)%u(1) /= 3) error stop 'FAIL: a region'

  b(2, 1)%n = 4
  c%others(1)%to => b(:, 1)
  c%others(2)%to => b(:, 2)
  !$omp target map(to: c%others(1)%to(2)%n) map(from: c%others(2)%to(1)%n)
  c%others(2)%to(1)%n = c%others(1)%to(2)%n
  !$omp end target
  if (b(1, 2)%n /= 4) error stop 'FAIL: pointers'
  deallocate(e(1)%u, e(2)%u, e(3)%u)
  print *, 'PASS'
end program

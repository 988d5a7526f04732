! A routine may list the resident components of a polymorphic dummy, or of an element of an assumed-shape one.
module cells
  implicit none
  type :: cell
    integer :: skipped, scale
    integer, allocatable :: u(:)
    integer :: other
  end type
contains
  subroutine step(c)
    class(cell) :: c
    !$omp target enter data map(to: c%scale, c%u)
    !$omp target map(c%u)
    c%u(1) = c%u(1)*c%scale
    !$omp end target
    !$omp target map(c%u) nowait
    c%u(2) = c%scale
    !$omp end target
    !$omp taskwait
    !$omp target exit data map(from: c%scale, c%u)
  end subroutine

  subroutine finish(p)
    type(cell) :: p(:)
    !$omp target map(p(2)%u)
    p(2)%u(1) = p(2)%u(1) + 1
    !$omp end target
    !$omp target exit data map(from: p(2)%scale, p(2)%u)
  end subroutine

  subroutine both(c, same)
    class(cell) :: c
    type(cell) :: same
    integer :: seen
    !$omp target data map(to: same%scale, c%u)
    !$omp target map(to: same%scale, c%u) map(from: seen)
    seen = same%scale + c%scale + c%u(1)
    !$omp end target
    !$omp end target data
    if (seen /= 13) error stop 'FAIL: two names'
  end subroutine
end module

program dummies_of_resident_parts
  use cells
  implicit none
  type(cell) :: p(2)
  p(2) = cell(1, 3, [2, 2], 4)
  !$omp target enter data map(to: p(2)%scale, p(2)%u)
  call step(p(2))
  call finish(p)
  if (any(p(2)%u /= [7, 3]) .or. p(2)%other /= 4) error stop 'FAIL'
  call both(p(2), p(2))
  deallocate(p(2)%u)
  print *, 'PASS'
end program

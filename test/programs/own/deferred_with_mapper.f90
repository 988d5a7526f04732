! A deferred target or data directive can map a record for which flang makes a mapper.
include 'support.inc'
program deferred_with_mapper
  use support
  implicit none
  type :: grid
    integer :: cells
    real :: values(4)
  end type
  type(grid), allocatable :: g, h
  real :: step
  allocate(g, h, source=grid(4, 1))
  step = 2
  !$omp target map(tofrom: g) nowait
  g%values(1) = g%cells + step
  !$omp end target
  !$omp target enter data map(to: h) nowait
  !$omp taskwait
  !$omp target
  h%values(2) = 7
  !$omp end target
  !$omp target exit data map(from: h) nowait
  !$omp taskwait
  call expect(g%values(1) == 6 .and. h%values(2) == 7, 'values')
  deallocate(g, h)
  print *, 'PASS'
end program

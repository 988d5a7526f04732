! Strides in several dimensions, with bounds left out, beside whole items, in a component, and under `if`.
! modes: device
program strided_updates
  implicit none
  type holder
    integer :: n
    integer, allocatable :: values(:)
  end type
  type(holder) :: h
  integer :: grid(-1:3, 4), expected(-1:3, 4), whole(2), step
  integer, allocatable :: absent(:)
  step = 3
  h%n = 5
  allocate(h%values(0:h%n))
  grid = 1
  whole = 1
  h%values = 1
  !$omp target data map(to: grid, whole, h%values)
  grid = 2
  whole = 2
  h%values = 2
  !$omp target update from(grid(::2, 1:size(grid, 2):step), whole)
  !$omp target update from(grid(0:1, 2:3:2)) from(h%values(1:h%n:2))
  !$omp target update to(absent(::2)) if(allocated(absent))
  !$omp end target data
  expected = 2
  expected(::2, 1:4:3) = 1
  expected(0:1, 2) = 1
  if (any(grid /= expected) .or. any(whole /= 1)) error stop 'FAIL grid'
  if (any(h%values /= [2, 1, 2, 1, 2, 1])) error stop 'FAIL component'
  deallocate(h%values)
  print *, 'PASS'
end program

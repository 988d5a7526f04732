! A resident array of plain records moves as one block, and a launch that names it copies none of it.
! modes: device
! max-copies: 30
program flat_records_in_bulk
  implicit none
  type marker
    real(8) :: x, y, mass
    integer :: cell, tag
  end type
  integer, parameter :: n = 5000
  type(marker), allocatable :: cloud(:)
  integer :: step
  allocate(cloud(n), source=marker(0, 0, 1, 0, 0))
  !$omp target enter data map(to: cloud)
  do step = 1, 5
    !$omp target
    cloud(step)%tag = step
    !$omp end target
  end do
  !$omp target exit data map(from: cloud)
  if (any(cloud(1:6)%tag /= [1, 2, 3, 4, 5, 0])) error stop 'FAIL: wrong tags'
  deallocate(cloud)
  print *, 'PASS'
end program

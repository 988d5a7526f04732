! An update of a whole record moves it, though it is on the device only by a list of all its components.
! levels: -O0 -O2
! modes: device
program update_of_listed_record
  implicit none
  type :: plain
    real(8) :: step
    integer(2) :: count
  end type
  type :: owner
    integer, allocatable :: u(:)
    type(plain) :: clock
  end type
  type(plain) :: p
  type(owner) :: o
  p = plain(1, 2)
  o = owner([3, 4], plain(5, 6))
  !$omp target data map(alloc: p%step, p%count) map(to: o%u, o%clock%step, o%clock%count)
  !$omp target update to(p)
  !$omp target map(alloc: p%step, p%count, o%u, o%clock%step, o%clock%count)
  p%count = p%count + 10
  o%u(2) = o%u(2) + 10
  o%clock%count = o%clock%count + 10
  !$omp end target
  !$omp target update from(p, o)
  !$omp end target data
  if (p%step /= 1 .or. p%count /= 12) error stop 'FAIL: the plain record'
  if (any(o%u /= [3, 14]) .or. o%clock%step /= 5 .or. o%clock%count /= 16) error stop 'FAIL: the owner'
  deallocate(o%u)
  print *, 'PASS'
end program

! A record whose type has a declared mapper leaves the device with its construct.
! modes: device
module windows
  implicit none
  type :: window
    integer :: used
    integer, allocatable :: samples(:)
  end type
  !$omp declare mapper(window :: w) map(w%used, w%samples)
end module
program record_with_own_mapper
  use windows
  implicit none
  type(window) :: w
  w%used = 2
  allocate(w%samples(4), source=1)
  !$omp target map(tofrom: w)
  w%samples(w%used) = 5
  !$omp end target
  if (sum(w%samples) /= 8) error stop 'FAIL'
  deallocate(w%samples)
  print *, 'PASS'
end program

! An update of a whole record moves the plain components that are on the device.
! modes: device host
program update_of_partly_mapped_record
  implicit none
  type :: state
    integer :: before(8), n
    integer, allocatable :: u(:)
    integer :: after(8)
  end type
  type(state) :: s
  integer :: seen
  s%n = 1
  allocate(s%u(4), source=1)
  !$omp target enter data map(to: s%n, s%u)
  s%n = 2
  !$omp target update to(s)
  !$omp target map(to: s%n) map(from: seen)
  seen = s%n
  !$omp end target
  !$omp target exit data map(release: s%n, s%u)
  if (seen /= 2) error stop 'FAIL'
  deallocate(s%u)
  print *, 'PASS'
end program

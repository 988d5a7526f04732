! An update of a whole record brings back the plain components that are on the device.
! levels: -O0
! modes: device host
! fails: wrong value: FAIL
! fails-in: device
program update_from_partly_mapped_record
  implicit none
  type :: state
    integer :: before(8), n, after(8)
  end type
  type(state) :: s
  s%n = 1
  !$omp target data map(to: s%n)
  !$omp target map(to: s%n)
  s%n = 2
  !$omp end target
  !$omp target update from(s)
  !$omp end target data
  if (s%n /= 2) error stop 'FAIL'
  print *, 'PASS'
end program

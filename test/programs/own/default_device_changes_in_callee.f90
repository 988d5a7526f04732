! Nested data regions each end on their own device, though a routine of another file moves the default.
! modes: device
!--- choose.f90
subroutine next_device()
  use omp_lib
  call omp_set_default_device(mod(omp_get_default_device() + 1, omp_get_num_devices()))
end subroutine
!--- main.f90
program default_device_changes_in_callee
  implicit none
  real, allocatable :: a(:), b(:)
  allocate(a(3), b(3), source=1.)
  !$omp target data map(tofrom: a)
  !$omp target
  a(2) = 4
  !$omp end target
  call next_device()
  !$omp target data map(tofrom: b)
  !$omp target
  b(3) = 7
  !$omp end target
  call next_device()
  !$omp end target data
  !$omp end target data
  if (sum(a) /= 6 .or. sum(b) /= 9) error stop 'FAIL'
  deallocate(a, b)
  print *, 'PASS'
end program

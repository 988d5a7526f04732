! The update is the first thing in a construct.
! modes: device
program strided_update_opens_region
  implicit none
  integer :: values(4)
  values = 1
  !$omp target enter data map(to: values)
  values = 2
  !$omp target data map(alloc: values)
  !$omp target update from(values(1:4:2))
  values(4) = 3
  !$omp end target data
  !$omp target exit data map(delete: values)
  if (any(values /= [1, 2, 1, 3])) error stop 'FAIL'
  print *, 'PASS'
end program

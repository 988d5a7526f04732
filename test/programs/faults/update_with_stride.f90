! A deferred update of every other element moves those.
! levels: -O0
! modes: device
! fails: compile error: stride cannot be specified on an array section
program update_with_stride
  implicit none
  integer :: a(4)
  a = 1
  !$omp target data map(to: a)
  a = 2
  !$omp target update from(a(1:4:2)) nowait
  !$omp taskwait
  !$omp end target data
  if (any(a /= [1, 2, 1, 2])) error stop 'FAIL'
  print *, 'PASS'
end program

! `always` keeps to its direction for an allocatable, whether the data is present or not.
! modes: device
include 'support.inc'
program merge_always_with_descriptors
  use support
  implicit none
  integer, allocatable :: a(:)
  allocate(a(3), source=1)
  !$omp target map(from: a) map(always, to: a)
  a(2) = a(1) + 1
  !$omp end target
  call expect(all(a == [1, 2, 1]), 'absent, always to')
  !$omp target enter data map(to: a)
  a(1) = 50
  !$omp target map(always, from: a) map(to: a)
  a(3) = a(1) + 2
  !$omp end target
  call expect(all(a == [1, 2, 3]), 'present, always from')
  a(1) = 7
  !$omp target map(from: a) map(always, to: a)
  a(3) = a(1) + 2
  !$omp end target
  call expect(all(a == [7, 2, 3]), 'present, always to')
  !$omp target exit data map(from: a)
  call expect(all(a == [7, 2, 9]), 'exit')
  deallocate(a)
  print *, 'PASS'
end program

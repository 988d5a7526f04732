! Duplicates on data constructs count one reference, for arrays, sections, allocatables and components.
! modes: device
include 'support.inc'
program merge_on_data_constructs
  use support
  use omp_lib
  use iso_c_binding, only: c_loc
  implicit none
  type :: pair
    integer :: fixed(4), other
    integer, allocatable :: loose(:)
  end type
  type(pair), target :: s
  integer, allocatable, target :: a(:)
  integer, target :: b(10)
  integer :: n
  n = 5; b = 1; s%fixed = 1; s%other = 1
  allocate(a(4), s%loose(4), source=1)
  !$omp target enter data map(alloc: a, b(2:n), s%fixed, s%loose) map(to: a, b(2:n), s%fixed, s%loose)
  !$omp target map(alloc: a, b(2:n), s%fixed, s%loose)
  a(1) = a(2) + 1; b(2) = b(3) + 1; s%fixed(1) = s%fixed(2) + 1; s%loose(1) = s%loose(2) + 1
  !$omp end target
  !$omp target exit data map(from: a, b(2:n), s%fixed, s%loose)
  call expect(all([a(1), b(2), s%fixed(1), s%loose(1)] == 2), 'enter twice, exit once')
  call expect(omp_target_is_present(c_loc(a), 0) + omp_target_is_present(c_loc(s%loose), 0) == 0, 'still present')
  !$omp target enter data map(to: a)
  !$omp target enter data map(to: a)
  !$omp target exit data map(release: a) map(from: a)
  call expect(omp_target_is_present(c_loc(a), 0) /= 0, 'one exit took two references')
  !$omp target exit data map(delete: a)
  !$omp target data map(from: a, s%loose, s%fixed) map(to: a, s%loose, s%fixed)
  !$omp target map(alloc: a, s%loose, s%fixed)
  a(3) = a(1) + 1; s%loose(3) = s%loose(1) + 1; s%fixed(3) = s%fixed(1) + 1
  !$omp end target
  !$omp end target data
  call expect(all([a(3), s%loose(3), s%fixed(3)] == 3), 'target data')
  deallocate(a, s%loose)
  print *, 'PASS'
end program

! A pointer may be listed whole and by sections, in any order and on any directive. Each item makes its own copies.
program pointer_beside_its_sections
  implicit none
  type :: view
    integer :: n
    integer, pointer :: p(:, :)
  end type
  type(view), allocatable :: s
  integer, pointer :: q(:)
  allocate(s)
  allocate(s%p(2, 4), q(6), source=1)

  !$omp target map(tofrom: q(2:3)) map(alloc: q)
  q(3) = q(2) + 4
  !$omp end target
  if (any(q /= [1, 1, 5, 1, 1, 1])) error stop 'FAIL: a variable'

  !$omp target enter data map(alloc: s%p) map(to: s%p(:, 2:3))
  !$omp target map(to: s%p) map(tofrom: s%p(:, 3:3))
  s%p(1, 3) = s%p(2, 2) + 6
  !$omp end target
  !$omp target exit data map(from: s%p(:, 2:3)) map(release: s%p)
  if (s%p(1, 3) /= 7 .or. sum(s%p) /= 14) error stop 'FAIL: a component'

  ! Only the section is resident.
  !$omp target data map(tofrom: q(5:6))
  !$omp target map(to: q) map(tofrom: q(5:6)) nowait
  q(6) = 9
  !$omp end target
  !$omp taskwait
  !$omp end target data
  if (any(q /= [1, 1, 5, 1, 1, 9])) error stop 'FAIL: a resident section'
  deallocate(s%p, q)
  deallocate(s)
  print *, 'PASS'
end program

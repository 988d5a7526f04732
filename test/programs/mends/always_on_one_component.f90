! `always` on a component leaves the others as the device has them, though the launch must map all of the record.
program always_on_one_component
  implicit none
  type :: mesh
    integer :: u(8), teams, steps
  end type
  type(mesh), allocatable :: m
  integer :: i, n
  m = mesh(1, 2, 0)
  n = 4
  !$omp target data map(tofrom: m)
  !$omp target
  m%steps = 5
  !$omp end target

  m%u = 2
  !$omp target teams loop thread_limit(m%teams) map(always, tofrom: m%u)
  do i = 1, 8
    m%u(i) = m%u(i) + 1
  end do
  if (any(m%u /= 3)) error stop 'FAIL: whole component'

  m%u(2:n) = 10
  !$omp target map(always, tofrom: m%u(2:n))
  m%u(2) = m%u(n) + 1
  !$omp end target
  if (m%u(2) /= 11) error stop 'FAIL: section'
  !$omp end target data
  if (m%steps /= 5) error stop 'FAIL: other component'

  !$omp target map(from: m%u(2:n))
  m%u(2:4) = 6
  !$omp end target
  if (any(m%u /= [3, 6, 6, 6, 3, 3, 3, 3]) .or. m%steps /= 5) error stop 'FAIL: section that only comes back'
  deallocate(m)
  print *, 'PASS'
end program

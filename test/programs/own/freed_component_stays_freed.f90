! A copy back of one component does not bring back another that the host has freed.
module patches
  implicit none
  type :: patch
    integer :: n = 1
    integer, allocatable :: u(:)
  end type
contains
  subroutine fetch(self)
    class(patch) :: self
    !$omp target map(tofrom: self%n)
    self%n = 3
    !$omp end target
    !$omp target update from(self%n)
  end subroutine
end module

program freed_component_stays_freed
  use patches
  implicit none
  type(patch) :: p(3), s
  type :: view
    integer, pointer :: p
  end type
  type(view) :: v
  integer, target :: k
  !$omp target enter data map(to: p)
  do k = 1, 3
    allocate(p(k)%u(2), source=k)
    !$omp target enter data map(to: p(k)%u)
  end do
  do k = 1, 3
    !$omp target exit data map(from: p(k)%u)
    deallocate(p(k)%u)
  end do
  if (allocated(p(1)%u) .or. allocated(p(2)%u)) error stop 'FAIL: elements'
  !$omp target exit data map(from: p)
  if (allocated(p(3)%u)) error stop 'FAIL: the array'

  !$omp target data map(tofrom: s)
  allocate(s%u(2), source=1)
  !$omp target enter data map(to: s%u)
  !$omp target exit data map(release: s%u)
  deallocate(s%u)
  !$omp target map(tofrom: s%n)
  s%n = 2
  !$omp end target
  if (allocated(s%u)) error stop 'FAIL: a launch'
  call fetch(s)
  if (allocated(s%u)) error stop 'FAIL: an update'
  !$omp end target data
  if (allocated(s%u)) error stop 'FAIL: a region'

  ! A pointer that nothing has attached comes back as the kernel leaves it.
  v%p => k
  !$omp target data map(tofrom: v)
  !$omp target
  nullify(v%p)
  !$omp end target
  !$omp end target data
  if (associated(v%p)) error stop 'FAIL: not attached'
  print *, 'PASS'
end program

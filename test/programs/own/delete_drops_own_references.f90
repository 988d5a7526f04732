! `delete` of a component takes from its structure the references that entries of that component gave it, and no more.
! modes: device
module states
  use iso_c_binding
  use omp_lib
  implicit none
  type :: cell
    integer, allocatable :: w(:)
  end type
  type :: state
    integer, allocatable :: u(:)
    integer :: n
    type(cell), allocatable :: cells(:)
    integer, allocatable :: v(:)
  end type
contains
  subroutine expect(s, is_there, what)
    type(state), target :: s
    logical :: is_there
    character(*) :: what
    if (is_there .neqv. omp_target_is_present(c_loc(s%n), omp_get_default_device()) /= 0) error stop 'FAIL: '//what
  end subroutine

  subroutine start(self)
    class(state) :: self
    !$omp target enter data map(to: self%u)
    !$omp target enter data map(to: self%v)
  end subroutine

  subroutine finish(self)
    class(state) :: self
    !$omp target exit data map(from: self%u)
    !$omp target exit data map(delete: self%v)
  end subroutine
end module

program delete_drops_own_references
  use states
  implicit none
  type(state) :: s
  integer :: k, token
  allocate(s%u(2), s%v(2), source=1)
  allocate(s%cells(2), source=cell([1]))
  s%n = 1

  ! The component has entered with its structure, and is replaced.
  !$omp target enter data map(to: s)
  do k = 3, 4
    !$omp target exit data map(delete: s%u)
    deallocate(s%u)
    allocate(s%u(k), source=k)
    !$omp target enter data map(to: s%u)
    !$omp target
    s%n = s%n + s%u(size(s%u))
    !$omp end target
  end do
  !$omp target exit data map(delete: s%u) nowait depend(out: token)
  !$omp taskwait
  deallocate(s%u)
  !$omp target exit data map(from: s)
  if (s%n /= 8 .or. allocated(s%u)) error stop 'FAIL: replaced'
  allocate(s%u(2), source=1)

  !$omp target enter data map(to: s)
  do k = 1, 2
    !$omp target enter data map(to: s%u)
    !$omp target enter data map(to: s%cells(k)%w)
  end do
  !$omp target enter data map(to: s%v)
  do k = 1, 2
    !$omp target exit data map(delete: s%cells(k)%w)
  end do
  !$omp target exit data map(delete: s%u, s%v, s%cells)
  call expect(s, .true., 'entered often')
  !$omp target exit data map(release: s)
  call expect(s, .false., 'released')

  ! All of the structure is there, though only for its components.
  do k = 1, 3
    !$omp target enter data map(to: s%u, s%v)
  end do
  !$omp target exit data map(delete: s%v)
  !$omp target exit data map(delete: s%u)
  call expect(s, .false., 'never entered')
  call start(s)
  call finish(s)
  call expect(s, .false., 'a class dummy')
  deallocate(s%u, s%v, s%cells)
  print *, 'PASS'
end program

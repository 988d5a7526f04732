! Kernels that name only scalars of a record in no clause leave its allocatables behind, at any depth.
! max-bytes-to: 12000
! max-bytes-from: 12000
module solver
  implicit none
  type :: axis
    real(8), allocatable :: ticks(:)
    integer :: n
  end type
  type :: grid
    real(8), allocatable :: x(:)
    real(8) :: dx
    type(axis) :: rows
    integer :: visits
  end type
contains
  subroutine advance(mesh, u, v)
    type(grid), intent(inout) :: mesh
    real(8) :: u(:), v(:)
    integer :: i
    !$omp target teams distribute parallel do map(to: u) map(from: v)
    do i = 1, mesh%rows%n
      v(i) = u(i) + mesh%dx
      if (i == 1) mesh%visits = mesh%visits + 1
    end do
  end subroutine

  subroutine visit(is_offloaded, mesh)
    use omp_lib, only: omp_get_default_device
    logical :: is_offloaded
    type(grid), optional :: mesh
    !$omp target if(is_offloaded) device(omp_get_default_device()) nowait
    if (present(mesh)) mesh%visits = mesh%visits + 1
    !$omp end target
    !$omp taskwait
  end subroutine
end module
program record_components_unreached
  use solver
  implicit none
  type(grid) :: mesh
  real(8) :: u(8), v(8)
  integer :: step
  mesh%rows%n = 8
  mesh%visits = 0
  u = 0
  allocate(mesh%x(-1:50000), mesh%rows%ticks(50000), source=3d0)
  do step = 1, 4
    mesh%dx = step
    call advance(mesh, u, v)
    u = v
  end do
  call visit(.true., mesh)
  call visit(.false., mesh)
  call visit(.true.)
  if (any(u /= 10) .or. mesh%visits /= 6) error stop 'FAIL: the results'
  if (lbound(mesh%x, 1) /= -1 .or. any(mesh%x /= 3) .or. any(mesh%rows%ticks /= 3)) error stop 'FAIL: the components'
  deallocate(mesh%x, mesh%rows%ticks)
  print *, 'PASS'
end program

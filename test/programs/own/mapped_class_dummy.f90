! A mapped class dummy has a temporary descriptor, with components below it.
include 'support.inc'
program mapped_class_dummy
  use support
  implicit none
  type :: grid
    integer :: scale = 3, ballast(50) = 1
    integer, allocatable :: cells(:)
  end type
  type(grid) :: mesh
  allocate(mesh%cells(5), source=2)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(mesh)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(mesh%cells == 6) .and. all(mesh%ballast == 1), 'values')
  deallocate(mesh%cells)
  print *, 'PASS'
contains
  subroutine launch(self)
    class(grid) :: self
    integer :: i
    !$omp target nowait map(tofrom: self%cells) map(to: self%scale) depend(in: gate)
    do i = 1, 5
      self%cells(i) = self%cells(i) * self%scale
    end do
    !$omp end target
  end subroutine
end program

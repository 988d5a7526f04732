! Deferred data directives on dummies with descriptors run after their routines have returned.
include 'support.inc'
program depend_from_dead_frames
  use support
  implicit none
  type :: grid
    integer :: scale = 3
    integer, allocatable :: cells(:)
  end type
  type(grid) :: mesh
  integer :: values(16)
  character(12) :: text
  allocate(mesh%cells(4), source=2)
  values = 1; text = 'abcdefghijkl'
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call enter(values(3:10), mesh, text)
  call scribble()
  call compute(values(3:10), mesh, text)
  call scribble()
  call leave(values(3:10), mesh, text)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(sum(values) == 16 + 5 .and. values(10) == 6, 'section')
  call expect(all(mesh%cells == [6, 2, 2, 2]) .and. text == 'abcdefghijka', 'object and text')
  deallocate(mesh%cells)
  print *, 'PASS'
contains
  subroutine enter(a, self, text)
    integer :: a(:)
    class(grid) :: self
    character(*) :: text
    !$omp target enter data nowait map(to: a, self%scale, self%cells, text) depend(inout: gate)
  end subroutine
  subroutine compute(a, self, text)
    integer :: a(:)
    class(grid) :: self
    character(*) :: text
    !$omp target nowait map(alloc: a, self%scale, self%cells, text) depend(inout: gate)
    a(8) = a(1) + 5
    self%cells(1) = self%cells(2) * self%scale
    text(12:12) = text(1:1)
    !$omp end target
  end subroutine
  subroutine leave(a, self, text)
    integer :: a(:)
    class(grid) :: self
    character(*) :: text
    !$omp target update nowait from(a(8:8)) depend(inout: gate)
    !$omp target exit data nowait map(delete: a) map(from: self%scale, self%cells, text) depend(inout: gate)
  end subroutine
end program

! Freeing the copy of a record spares what its pointer component points to.
! modes: fallback host
include 'support.inc'
program record_with_pointer
  use support
  implicit none
  type :: link
    integer :: weight = 2
    integer, pointer :: next(:) => null()
  end type
  integer, pointer :: heap(:)
  integer :: seen
  allocate(heap(4), source=5)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(seen)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(seen == 40 .and. sum(heap) == 20, 'values')
  deallocate(heap)
  print *, 'PASS'
contains
  subroutine launch(seen)
    integer :: seen
    type(link) :: one
    one%next => heap
    !$omp target nowait firstprivate(one) map(from: seen) depend(in: gate)
    seen = one%weight * sum(one%next)
    !$omp end target
    one%weight = 0
  end subroutine
end program

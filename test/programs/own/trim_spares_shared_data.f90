! Private use of an array disturbs neither its copy on the device nor a pointer's target.
! modes: device
include 'support.inc'
program trim_spares_shared_data
  use support
  implicit none
  integer, allocatable :: work(:)
  integer, pointer :: view(:)
  integer :: seen
  allocate(work(100), view(4), source=5)
  !$omp target enter data map(to: work)
  call use_privately(work, seen)
  !$omp target
  work(1) = work(100) + 1
  !$omp end target
  !$omp target exit data map(from: work)
  call expect(seen == 100 .and. work(1) == 6, 'the device copy')
  !$omp target firstprivate(view)
  view(2) = 8
  !$omp end target
  call expect(all(view == [5, 8, 5, 5]), 'the target of a firstprivate pointer')
  deallocate(work, view)
  print *, 'PASS'
contains
  subroutine use_privately(work, seen)
    integer, allocatable :: work(:)
    integer :: seen
    !$omp target private(work) map(from: seen)
    work = 0
    seen = size(work)
    !$omp end target
  end subroutine
end program

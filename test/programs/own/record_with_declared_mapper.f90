! A declared mapper applies to a component and to an update, with its own bounds and map types.
! The limit holds at one level, so the simulator's run logs no copies: that log can deadlock an update of a pointer.
! levels: -O0
! modes: device
! max-bytes-to: 6000
include 'support.inc'
module windows
  implicit none
  type :: window
    integer :: used
    integer, pointer :: samples(:)
    integer, allocatable :: table(:), notes(:)
  end type
  !$omp declare mapper(window :: w) map(w%used, w%samples(2:w%used)) map(to: w%table)
  type :: filter
    integer :: gain
    type(window) :: stage(2)
  end type
end module
program record_with_declared_mapper
  use windows
  use support
  implicit none
  type(filter) :: f
  type(window) :: alone
  integer :: k, seen
  f%gain = 3
  do k = 1, 2
    call fill(f%stage(k))
  end do
  !$omp target data map(tofrom: f)
  f%stage(2)%samples(4) = 5
  !$omp target update to(f)
  f%stage(2)%samples(4) = -1
  !$omp target teams distribute parallel do
  do k = 1, 2
    f%stage(k)%samples(4) = f%stage(k)%samples(4) * f%gain + f%stage(k)%table(1)
    f%stage(k)%table(1) = 0
  end do
  !$omp end target data
  call expect(f%stage(1)%samples(4) == 13 .and. f%stage(2)%samples(4) == 25, 'the samples')
  call expect(f%stage(2)%table(1) == 10, 'the table came back')

  call fill(alone)
  !$omp target data map(to: alone)
  alone%samples(3) = 6
  !$omp target update to(alone)
  alone%samples(3) = -1
  !$omp target map(from: seen)
  seen = alone%samples(3)
  !$omp end target
  !$omp end target data
  call expect(seen == 6, 'an update of the type itself')
  print *, 'PASS'
contains
  subroutine fill(w)
    type(window) :: w
    w%used = 4
    allocate(w%samples(50000), w%notes(50000), source=1)
    w%table = [10]
  end subroutine
end program

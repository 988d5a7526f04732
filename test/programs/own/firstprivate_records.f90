! Private records bring their components, allocated or not, leave the originals alone, and are freed.
include 'support.inc'
module settings
  implicit none
  type :: inner
    integer, allocatable :: weights(:), unset(:)
  end type
  type :: options
    integer :: base
    type(inner) :: tables
  end type
contains
  subroutine apply(o, list, r)
    type(options) :: o, scratch
    type(options), allocatable :: list(:)
    integer :: r(4), i
    scratch = o
    !$omp target teams distribute parallel do firstprivate(o) private(scratch) map(from: r)
    do i = 1, 4
      scratch%tables%weights(i) = o%base + o%tables%weights(i)
      r(i) = merge(-1, scratch%tables%weights(i), allocated(o%tables%unset))
      o%tables%weights(i) = 0
    end do
    !$omp target firstprivate(list) map(tofrom: r) nowait
    r(1) = r(1) + list(2)%tables%weights(4)
    list(2)%tables%weights(4) = 0
    !$omp end target
    list(2)%tables%weights(4) = -1000
    !$omp taskwait
  end subroutine
end module
program firstprivate_records
  use settings
  use support
  implicit none
  type(options), allocatable :: o, list(:)
  integer :: r(4)
  o = options(10, inner([1, 2, 3, 4]))
  allocate(list(2), source=o)
  call apply(o, list, r)
  call expect(all(r == [15, 12, 13, 14]) .and. all(o%tables%weights == [1, 2, 3, 4]), 'wrong values')
  deallocate(o, list)
  print *, 'PASS'
end program

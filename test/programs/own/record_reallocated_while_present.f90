! Components that are swapped, regrown or freed while their record is present keep their host descriptors.
! modes: device
include 'support.inc'
program record_reallocated_while_present
  use support
  implicit none
  type :: state
    integer, allocatable :: u(:), v(:), scratch(:)
  end type
  type(state) :: s
  integer, allocatable :: spare(:)
  integer :: i, step, seen
  s = state([0, 0, 0], [0, 0, 0])
  !$omp target enter data map(to: s)
  do step = 1, 4
    !$omp target teams distribute parallel do
    do i = 1, 3
      s%v(i) = s%u(i) + i
    end do
    call move_alloc(s%u, spare)
    call move_alloc(s%v, s%u)
    call move_alloc(spare, s%v)
    if (allocated(s%scratch)) then
      !$omp target exit data map(release: s%scratch)
      deallocate(s%scratch)
    end if
    if (step == 3) then
      allocate(s%scratch(5:9), source=7)
      !$omp target enter data map(to: s%scratch)
    end if
    !$omp target map(from: seen)
    seen = -1
    if (allocated(s%scratch)) seen = s%scratch(9) + lbound(s%scratch, 1)
    !$omp end target
    call expect(seen == merge(12, -1, step == 3) .and. (allocated(s%scratch) .eqv. step == 3), 'the scratch array')
  end do
  !$omp target exit data map(from: s)
  call expect(all(s%u == [4, 8, 12]), 'the swapped arrays')
  deallocate(s%u, s%v)
  print *, 'PASS'
end program

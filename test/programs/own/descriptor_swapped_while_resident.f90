! An update or an exit of a resident array leaves the host's descriptor as a swap has made it.
! modes: device
include 'support.inc'
program descriptor_swapped_while_resident
  use support
  implicit none
  integer, pointer :: old(:), new(:), spare(:)
  integer :: step, i
  allocate(old(6), new(6), source=0)
  !$omp target enter data map(to: old, new)
  do step = 1, 3
    !$omp target teams distribute parallel do
    do i = 1, 6
      new(i) = old(i) + i
    end do
    spare => old
    old => new
    new => spare
    !$omp target update from(old)
    call expect(.not. associated(old, new) .and. old(6) == 6 * step, 'after the update')
  end do
  !$omp target exit data map(from: old, new)
  call expect(old(6) == 18 .and. new(6) == 12, 'after the exit')
  deallocate(old, new)
  print *, 'PASS'
end program

! `distribute` gives a lastprivate variable the last iteration's value.
! levels: -O0
! modes: device
! fails: compile error: not yet implemented: lastprivate clause
program lastprivate_of_distribute
  implicit none
  integer :: i, last
  !$omp target data map(from: last)
  !$omp target teams distribute lastprivate(last)
  do i = 1, 8
    last = 2 * i
  end do
  !$omp end target data
  if (last /= 16) error stop 'FAIL'
  print *, 'PASS'
end program

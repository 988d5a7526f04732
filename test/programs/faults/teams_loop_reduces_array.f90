! A `target teams loop` reduces an array.
! levels: -O0
! modes: device
! fails: compile error: does not dominate this use
program teams_loop_reduces_array
  implicit none
  integer :: bins(2), i
  bins = 0
  !$omp target teams loop reduction(+: bins)
  do i = 1, 10
    bins(mod(i, 2) + 1) = bins(mod(i, 2) + 1) + 1
  end do
  if (any(bins /= 5)) error stop 'FAIL'
  print *, 'PASS'
end program

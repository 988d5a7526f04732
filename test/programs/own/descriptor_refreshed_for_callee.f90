! A declare target pointer that is mapped through a dummy has its new bounds in a callee, at each launch.
! modes: device
module refreshed
  implicit none
  integer, pointer :: window(:, :)
  !$omp declare target(window)
contains
  integer function corner()
    !$omp declare target
    corner = 100 * lbound(window, 2) + window(1, ubound(window, 2))
  end function
  subroutine ask(same, answer)
    integer, pointer :: same(:, :)
    integer :: answer
    !$omp target map(to: same(:, ubound(same, 2):)) map(from: answer)
    answer = corner() + same(2, ubound(same, 2))
    !$omp end target
  end subroutine
end module

program descriptor_refreshed_for_callee
  use refreshed
  implicit none
  integer, target :: pool(40, 30)
  integer :: answer, i, first
  pool = reshape([(i, i = 1, 1200)], [40, 30])
  do first = 1, 3
    window(1:, first:) => pool
    call ask(window, answer)
    if (answer /= 100 * first + 1161 + 1162) error stop 'FAIL: data that the launch brings'
  end do
  !$omp target enter data map(to: pool)
  do first = 4, 6
    window(1:, first:) => pool
    call ask(window, answer)
    if (answer /= 100 * first + 1161 + 1162) error stop 'FAIL: resident data'
  end do
  !$omp target exit data map(delete: pool)
  print *, 'PASS'
end program

! A kernel calls an internal function that reads a variable of its host.
! levels: -O0
! modes: device
! fails: compile error: this procedure uses 'start' of its host
program host_variable_on_device
  implicit none
  call outer(21)
end program
subroutine outer(start)
  implicit none
  integer :: start, n
  !$omp target map(from: n) map(to: start)
  n = twice()
  !$omp end target
  if (n /= 42) error stop 'FAIL'
  print *, 'PASS'
contains
  integer function twice()
    twice = 2 * start
  end function
end subroutine

! The threads of a team share a counter that they step through a function with an atomic.
module tickets
contains
  integer function ticket(counter)
    !$omp declare target
    integer :: counter
    !$omp atomic capture
    counter = counter + 1
    ticket = counter
    !$omp end atomic
  end function
end module
program team_counter_through_call
  use tickets
  implicit none
  integer, parameter :: n = 1000
  integer :: slot(n), counter, i
  slot = 0
  counter = 0
  !$omp target map(tofrom: slot)
  !$omp teams num_teams(1) thread_limit(4) firstprivate(counter)
  !$omp distribute parallel do num_threads(4)
  do i = 1, n
    slot(i) = ticket(counter)
  end do
  !$omp end teams
  !$omp end target
  if (sum(slot) /= n * (n + 1) / 2) error stop 'FAIL'
  print *, 'PASS'
end program

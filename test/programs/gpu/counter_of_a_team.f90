! The threads of a combined loop share their team's counter, which a routine of another file steps.
!--- tickets.f90
module dispenser
contains
  subroutine draw(counter, ticket)
    !$omp declare target
    integer :: counter, ticket
    !$omp atomic capture
    counter = counter + 1
    ticket = counter
    !$omp end atomic
  end subroutine
end module
!--- main.f90
program counter_of_a_team
  use dispenser
  implicit none
  integer :: tickets(100), counter, i
  !$omp target teams num_teams(1) private(counter) map(from: tickets)
  counter = 0
  !$omp distribute parallel do
  do i = 1, 100
    call draw(counter, tickets(i))
  end do
  !$omp end target teams
  if (any([(count(tickets == i) /= 1, i = 1, 100)])) error stop 'FAIL: private'
  counter = 10
  !$omp target teams num_teams(1) firstprivate(counter) map(from: tickets)
  !$omp distribute parallel do
  do i = 1, 100
    call draw(counter, tickets(i))
  end do
  !$omp end target teams
  if (any([(count(tickets == i) /= 1, i = 11, 110)])) error stop 'FAIL: firstprivate'
  print *, 'PASS'
end program

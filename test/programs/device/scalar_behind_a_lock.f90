! A scalar in no clause stays shared among a team's threads when the routines that the loop calls order its uses.
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
module turns
  implicit none
contains
  subroutine wait_for(turn, mine)
    !$omp declare target
    integer :: turn, mine, seen
    do
      !$omp atomic read seq_cst
      seen = turn
      if (seen == mine) exit
    end do
  end subroutine
  subroutine pass_on(turn)
    !$omp declare target
    integer :: turn
    !$omp atomic update seq_cst
    turn = turn + 1
  end subroutine
end module

program scalar_behind_a_lock
  use turns
  implicit none
  integer, parameter :: n = 4
  integer :: tickets(n), turn, issued, i
  turn = 1
  issued = 0
  !$omp target parallel do map(tofrom: turn) map(from: tickets)
  do i = 1, n
    call wait_for(turn, i)
    issued = issued + 1
    tickets(i) = issued
    call pass_on(turn)
  end do
  if (any(tickets /= [(i, i = 1, n)])) error stop 'FAIL: each thread counted on its own'
  print *, 'PASS'
end program

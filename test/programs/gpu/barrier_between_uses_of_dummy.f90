! A routine that a region calls reads its dummy before and after another thread stores to it.
! levels: -O2
module rounds
  implicit none
contains
  subroutine take_turn(turn, seen)
    use omp_lib
    !$omp declare target
    integer :: turn, seen(0:3), before
    before = turn
    !$omp barrier
    if (omp_get_thread_num() == omp_get_num_threads() - 1) turn = before + 5
    !$omp barrier
    seen(omp_get_thread_num()) = turn - before
  end subroutine
end module
program barrier_between_uses_of_dummy
  use rounds
  implicit none
  integer :: turn, seen(0:3)
  turn = 1
  seen = 5
  !$omp target parallel num_threads(4) map(tofrom: turn, seen)
  call take_turn(turn, seen)
  !$omp end target parallel
  if (any(seen /= 5) .or. turn /= 6) error stop 'FAIL'
  print *, 'PASS'
end program

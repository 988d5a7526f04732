! A thread that has synchronized with the launcher sees the kernel's values, and the next kernel sees the thread's.
! levels: -O2
! timeout: 15
!--- bump.f90
subroutine bump(x, n)
  implicit none
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine
!--- reader.c
#include <pthread.h>
#include <sched.h>
static pthread_t thread;
static double *field;
static _Atomic int *turn;
static void *work(void *unused) {
  for (int round = 1; round <= 3; round += 2) {
    while (*turn != round)
      sched_yield();
    field[1] += field[0];
    *turn = round + 1;
  }
  return unused;
}
void start_(double *data, _Atomic int *flag) { field = data, turn = flag, pthread_create(&thread, 0, work, 0); }
void join_(void) { pthread_join(thread, 0); }
!--- turns.f90
subroutine take_turns(turn)
  integer, volatile :: turn
  turn = 3
  do while (turn /= 4)
  end do
end subroutine
!--- main.f90
module shared
  real(8) :: a(500)
  integer :: turn = 0
end module
program other_threads
  use shared
  implicit none
  integer :: i, seen
  real(8) :: total
  a = 0
  call start(a, turn)
  call bump(a, 500)
  !$omp atomic write seq_cst
  turn = 1
  do
    !$omp atomic read seq_cst
    seen = turn
    if (seen == 2) exit
  end do
  call bump(a, 500)
  call take_turns(turn)
  call join()
  call bump(a, 500)
  total = 0
  !$omp parallel do reduction(+: total)
  do i = 1, 500
    total = total + a(i)
  end do
  if (total /= 1503) error stop 'FAIL'
  print *, 'PASS'
end program

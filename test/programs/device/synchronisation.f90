! Barriers, single, masked, sections, critical, atomics and tasks hold among the threads of a kernel.
! modes: device
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
program synchronisation
  use omp_lib
  implicit none
  integer, parameter :: n = 400
  integer :: a(n), b(n), tasks(n), marks(0:3), counts(7), i
  a = 0; marks = 0; counts = 0; tasks = 0
  !$omp target parallel map(tofrom: a, marks, counts, tasks) map(from: b)
  !$omp do
  do i = 1, n
    if (i == n) call dawdle()
    a(i) = i
  end do
  !$omp do
  do i = 1, n
    b(i) = a(n + 1 - i)
    !$omp critical
    counts(1) = counts(1) + 1
    !$omp end critical
    !$omp atomic
    counts(2) = counts(2) + 1
  end do
  if (omp_get_thread_num() == 2) call dawdle()
  marks(omp_get_thread_num()) = 1
  !$omp barrier
  !$omp atomic
  counts(3) = counts(3) + sum(marks)
  !$omp masked filter(1)
  counts(4) = counts(4) + omp_get_thread_num()
  !$omp end masked
  !$omp sections
  counts(5) = counts(5) + 1
  !$omp section
  counts(6) = counts(6) + 1
  !$omp end sections
  !$omp single
  counts(7) = counts(7) + 1
  !$omp taskloop shared(tasks)
  do i = 1, n
    tasks(i) = tasks(i) + 1
  end do
  !$omp taskloop shared(tasks)
  do i = 1, counts(7) - 1
    tasks(i) = -1
  end do
  do i = 1, n
    !$omp task firstprivate(i) shared(tasks)
    tasks(i) = tasks(i) + omp_get_level()
    !$omp end task
  end do
  !$omp end single nowait
  !$omp end target parallel
  if (any(b /= [(n + 1 - i, i = 1, n)])) error stop 'FAIL: no barrier after a loop'
  if (any(counts /= [n, n, 16, 1, 1, 1, 1])) error stop 'FAIL: counts'
  if (any(tasks /= 2)) error stop 'FAIL: tasks'
  print *, 'PASS'
contains
  subroutine dawdle()
    !$omp declare target
    real(8) :: start
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + 0.02d0)
    end do
  end subroutine
end program

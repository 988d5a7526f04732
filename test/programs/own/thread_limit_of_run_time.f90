! The thread_limit of a plain target holds in its kernel, though it is known only at run time.
! modes: device
! env: OMP_NUM_THREADS=4
include 'support.inc'
program thread_limit_of_run_time
  use support
  implicit none
  call expect(threads_under(3) == 3, 'a limit of three')
  call expect(threads_under(2) == 2, 'a limit of two')
  print *, 'PASS'
contains
  integer function threads_under(limit) result(threads)
    integer, intent(in) :: limit
    threads = 0
    !$omp target thread_limit(limit) map(tofrom: threads)
    !$omp parallel num_threads(4)
    !$omp atomic
    threads = threads + 1
    !$omp end parallel
    !$omp end target
  end function
end program

! Launches in sections, in a critical region and in a taskgroup.
include 'support.inc'
program launch_in_sections
  use support
  implicit none
  integer :: seen(3)
  !$omp parallel sections num_threads(2)
  call launch(seen(1), 1)
  !$omp section
  !$omp critical
  call launch(seen(2), 2)
  !$omp end critical
  !$omp section
  !$omp taskgroup
  call launch(seen(3), 3)
  !$omp end taskgroup
  call expect(seen(3) == 30, 'the taskgroup did not wait')
  !$omp end parallel sections
  call expect(all(seen == [10, 20, 30]), 'values')
  print *, 'PASS'
contains
  subroutine launch(seen, k)
    integer :: seen, k, table(10)
    table = k
    !$omp target nowait firstprivate(table) map(from: seen)
    seen = sum(table)
    !$omp end target
    table = 0
  end subroutine
end program

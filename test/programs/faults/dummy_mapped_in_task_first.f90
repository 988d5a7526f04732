! A routine maps an assumed-shape dummy inside a task, and then outside it.
! levels: -O0
! modes: device
! fails: compile error: operand #0 does not dominate this use
program dummy_mapped_in_task_first
  implicit none
  integer :: values(4)
  values = 1
  call twice(values)
  if (sum(values) /= 6) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine twice(a)
    integer :: a(:)
    !$omp task shared(a)
    !$omp target
    a(1) = a(1) + 1
    !$omp end target
    !$omp end task
    !$omp taskwait
    !$omp target
    a(2) = a(2) + 1
    !$omp end target
  end subroutine
end program

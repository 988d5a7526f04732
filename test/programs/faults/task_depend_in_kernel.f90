! Two tasks in a kernel run in the order of their dependences.
! levels: -O0
! modes: device
! fails: compile error: Referring to an instruction in another function
program task_depend_in_kernel
  implicit none
  integer :: a(2)
  !$omp target map(from: a)
  !$omp task depend(out: a)
  a(1) = 3
  !$omp end task
  !$omp task depend(inout: a)
  a(2) = a(1) + 1
  !$omp end task
  !$omp taskwait
  !$omp end target
  if (any(a /= [3, 4])) error stop 'FAIL'
  print *, 'PASS'
end program

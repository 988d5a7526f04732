! RUN: offload-flang %cpu -g %s -o %t
! RUN: gdb -nx -batch -ex "break debugger.f90:18" -ex run -ex "print weights" -ex "print factor" -ex "print idle(2)" -ex continue %t 2>&1 | FileCheck %s
! RUN: llvm-dwarfdump --debug-line --debug-info %t | not grep -E "offload-flang-|\.mlir|\.bc"
! CHECK: Breakpoint 1, {{.*}}launch {{.*}}debugger.f90:18
! CHECK: $1 = (3, 3, 3, 3)
! CHECK: $2 = 3
! CHECK: $3 = 5
! CHECK: total 36
subroutine launch(total, factor)
  integer :: total, factor, idle(4)
  integer, allocatable :: weights(:)
  allocate(weights(4), source=factor)
  idle = 5
  !$omp target nowait firstprivate(weights) map(from: total) map(to: idle)
  total = factor * sum(weights)
  !$omp end target
  !$omp taskwait
  weights = 0
end subroutine

program main
  integer :: total
  call launch(total, 3)
  print '(a, i0)', 'total ', total
end program

! flang makes the private copy of an equivalenced variable too small, which is repaired straight after lowering.
! Without that, and without a kernel plan, we can only say so.
! RUN: offload-flang -fc1 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -emit-llvm %s -o %t.ll 2>&1 | not grep warning:
! RUN: offload-flang -fc1 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -emit-llvm %s -o %t.ll \
! RUN:   --offload-disable-pass=omp-repair-equivalences 2>&1 | FileCheck %s --implicit-check-not=warning:
subroutine overlaid(total)
  integer :: total, whole(4), half(2), plain(4)
  equivalence (whole(3), half(1))
  whole = 1
  plain = 2
  ! CHECK: equivalence.f90:[[@LINE+2]]:{{.*}}warning: {{.*}} copy of 'whole': flang gives it 8 bytes, and it needs 16
  ! CHECK: help: {{.*}} EQUIVALENCE
  !$omp target firstprivate(whole, plain) map(from: total)
  total = sum(whole) + sum(plain)
  !$omp end target
  ! CHECK: equivalence.f90:[[@LINE+1]]:{{.*}}warning: {{.*}} copy of 'whole'
  !$omp target nowait firstprivate(whole) map(from: total)
  total = sum(whole)
  !$omp end target
  !$omp taskwait
  ! A pointer's size is enough for this one.
  !$omp target firstprivate(half) map(from: total)
  total = sum(half)
  !$omp end target
end subroutine

! Each fix of LLVM IR has a switch and a remark, and fails if it finds no site where there must be one.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang -fopenmp -S -emit-llvm %s -o on.ll --offload-report=json -save-temps | FileCheck %s
! CHECK: "pass":"omp-repair-nested-teams"
! RUN: grep offload_opt_v3_start_teams on.ll
! RUN: offload-flang -fopenmp -S -emit-llvm %s -o off.ll --offload-disable-pass=omp-repair-nested-teams
! RUN: not grep offload_opt_v3_start_teams off.ll

! RUN: echo 'module attributes {"offload_opt.expects.omp-repair-nested-teams"} {}' > lost.mlir
! RUN: not offload-opt --emit=llvm lost.mlir 2>&1 | FileCheck %s --check-prefix=LOST
! LOST: error: omp-repair-nested-teams finds nothing to repair
subroutine deferred(a)
  real :: a(9)
  !$omp target teams distribute nowait
  do i = 1, 9
    a(i) = i
  end do
end subroutine

! The load of a mapped address loses the tag that lets LLVM move it before the copy of its descriptor.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang -fopenmp -O2 -c -save-temps %s --offload-report | FileCheck %s --check-prefix=WHY
! RUN: FileCheck %s --check-prefixes=CHECK,BEFORE < alias_tags-offload-before.mlir
! RUN: FileCheck %s --check-prefixes=CHECK,AFTER < alias_tags-offload-after.mlir
! RUN: offload-flang -fopenmp -O2 -c %s --offload-report --offload-disable-pass=omp-repair-alias-tags | not grep omp-repair
! WHY: omp-repair-alias-tags: its address is read after its descriptor is copied
! CHECK:  llvm.intr.memcpy{{.*}} tbaa
! BEFORE: %[[ADDRESS:.*]] = llvm.load %{{[0-9]+}} {tbaa = {{.*}}} : !llvm.ptr -> !llvm.ptr
! AFTER:  %[[ADDRESS:.*]] = llvm.load %{{[0-9]+}} : !llvm.ptr -> !llvm.ptr
! CHECK:  omp.map.info var_ptr(%[[ADDRESS]]
subroutine enter(a)
  real :: a(:)
  !$omp target enter data map(to: a)
end subroutine

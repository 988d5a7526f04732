// An implicit structure beside an attachment to one of its pointers.
// RUN: offload-opt --omp-narrow-struct-maps --offload-report %s -o %t | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s < %t
// RUN: diff %S/attached.expected %t
// RUN: offload-opt --omp-narrow-struct-maps %t | diff %t -
!record = !llvm.struct<(array<100 x i32>, struct<(i32, ptr)>)>

omp.declare_mapper @mapper : !record {
^bb0(%s: !llvm.ptr):
  %0 = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%0 : !llvm.ptr)
}

// CHECK-LABEL: @narrowed
// CHECK:         %[[POINTER:.*]] = omp.map.info var_ptr(%0 : !llvm.ptr, !llvm.ptr) map_clauses(implicit, tofrom)
// CHECK-NEXT:    %[[WHOLE:.*]] = omp.map.info {{.*}} members(%[[POINTER]] : [1, 1] {{.*}}partial_map = true
// CHECK-NEXT:    omp.target map_entries(%[[WHOLE]] -> %arg1, %1 -> %arg2, %[[POINTER]] -> %arg3
// WHY: maps only the listed components
llvm.func @narrowed(%s: !llvm.ptr) {
  %field = llvm.getelementptr %s[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %whole = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(implicit, tofrom) capture(ByRef) -> !llvm.ptr
  %link = omp.map.info var_ptr(%field : !llvm.ptr, !llvm.ptr) map_clauses(attach) capture(ByRef) var_ptr_ptr(%field : !llvm.ptr) -> !llvm.ptr
  omp.target map_entries(%whole -> %a, %link -> %b : !llvm.ptr, !llvm.ptr) {
    %0 = llvm.getelementptr %a[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !record
    %1 = llvm.load %0 : !llvm.ptr -> !llvm.ptr
    omp.terminator
  }
  llvm.return
}

// CHECK-LABEL: @kept
// CHECK-NOT:     partial_map
llvm.func @kept(%s: !llvm.ptr) {
  %field = llvm.getelementptr %s[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %whole = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(implicit, tofrom) capture(ByRef) -> !llvm.ptr
  %link = omp.map.info var_ptr(%field : !llvm.ptr, !llvm.ptr) map_clauses(attach) capture(ByRef) var_ptr_ptr(%field : !llvm.ptr) -> !llvm.ptr
  // WHY: declined: the kernel may use components that are not listed
  omp.target map_entries(%whole -> %a, %link -> %b : !llvm.ptr, !llvm.ptr) {
    %0 = llvm.load %a : !llvm.ptr -> i32
    omp.terminator
  }
  // WHY: declined: another entry maps the structure or its pointer
  %pointer = omp.map.info var_ptr(%field : !llvm.ptr, !llvm.ptr) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%whole -> %a, %link -> %b, %pointer -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  // WHY: declined: an entry has a mapper
  %mapped = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(implicit, tofrom) capture(ByRef) mapper(@mapper) -> !llvm.ptr
  omp.target map_entries(%mapped -> %a, %link -> %b : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  // WHY: declined: the attached pointer is not a component of the structure
  %stray = omp.map.info var_ptr(%s : !llvm.ptr, !llvm.ptr) map_clauses(attach) capture(ByRef) var_ptr_ptr(%s : !llvm.ptr) -> !llvm.ptr
  omp.target map_entries(%whole -> %a, %stray -> %b : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  // WHY-NOT: omp-narrow
  %listed = omp.map.info var_ptr(%s : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%listed -> %a, %link -> %b : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// RUN: offload-opt %s -o %t
// RUN: offload-opt --omp-merge-duplicate-maps --offload-report %s -o %t.after | FileCheck %s
// RUN: diff %t %t.after

// Sections that differ, even under one name, and bounds that a store may have changed.
llvm.func @sections(%x: !llvm.ptr, %n: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %0 = omp.map.bounds lower_bound(%zero : i64) upper_bound(%zero : i64)
  %1 = omp.map.bounds lower_bound(%one : i64) upper_bound(%one : i64)
  %2 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%0) -> !llvm.ptr {name = "x"}
  %3 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) bounds(%1) -> !llvm.ptr {name = "x"}
  omp.target_data map_entries(%2, %3 : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  %old = llvm.load %n : !llvm.ptr -> i64
  llvm.store %one, %n : i64, !llvm.ptr
  %new = llvm.load %n : !llvm.ptr -> i64
  %4 = omp.map.bounds lower_bound(%zero : i64) upper_bound(%old : i64)
  %5 = omp.map.bounds lower_bound(%zero : i64) upper_bound(%new : i64)
  %6 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%4) -> !llvm.ptr
  %7 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) bounds(%5) -> !llvm.ptr
  omp.target_data map_entries(%6, %7 : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// Another type, a capture by copy and a privatizer's original.
omp.private {type = private} @p : i32
llvm.func @others(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %2 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
  %3 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%0 -> %a, %1 -> %b, %2 -> %c, %3 -> %d : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) private(@p %x -> %e [map_idx=3] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

omp.declare_mapper @mapper : !llvm.struct<(i32)> {
^bb0(%s: !llvm.ptr):
  %0 = omp.map.info var_ptr(%s : !llvm.ptr, !llvm.struct<(i32)>) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%0 : !llvm.ptr)
}

// CHECK: declined: its entries have different mappers
// CHECK: declined: an entry has a modifier that cannot be merged
// CHECK: declined: a member is nested, shared between entries or not listed
llvm.func @declined(%x: !llvm.ptr, %y: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, !llvm.struct<(i32)>) map_clauses(to) capture(ByRef) mapper(@mapper) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, !llvm.struct<(i32)>) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %2 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(ompx_hold, to) capture(ByRef) -> !llvm.ptr {name = "y"}
  %3 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "y"}
  omp.target_data map_entries(%0, %1, %2, %3 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  %4 = omp.map.info var_ptr(%y : !llvm.ptr, !llvm.struct<(i32)>) map_clauses(from) capture(ByRef) members(%3 : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target_exit_data map_entries(%4, %4 : !llvm.ptr, !llvm.ptr)
  llvm.return
}

// RUN: offload-opt --split-input-file --omp-offload-privatization-prepare --verify-diagnostics %s
// An error comes before any edit, even of a target that is sound.
// RUN: not offload-opt --split-input-file --omp-offload-privatization-prepare --mlir-print-ir-after-all %s 2>&1 | FileCheck %s
// CHECK: IR Dump After omp-offload-privatization-prepare Failed
// CHECK-NOT: llvm.call @malloc

llvm.func @missing(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  // expected-error @below {{the privatizer @absent is missing}}
  omp.target nowait private(@absent %x -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = private} @p : i32
llvm.func @indices(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  // expected-error @below {{map_idx=3 of @p is out of range: map_entries has 1}}
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@p %x -> %b [map_idx=3] : !llvm.ptr) {
    omp.terminator
  }
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, !llvm.struct<(i32)>) map_clauses(to) capture(ByRef) members(%0 : [0] : !llvm.ptr) -> !llvm.ptr
  // expected-error @below {{map_idx=1 of @p names a member}}
  omp.target nowait map_entries(%1 -> %a, %0 -> %c : !llvm.ptr, !llvm.ptr) private(@p %x -> %b [map_idx=1] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

// expected-error @below {{@malloc is declared with another type}}
llvm.func @malloc(i32) -> i32
// expected-error @below {{@free is not an llvm.func}}
llvm.mlir.global external @free() : i32
llvm.func @clash(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @unsized(%x: !llvm.ptr) {
  // expected-error @below {{it has no fixed size}}
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, !llvm.struct<"hidden",opaque>) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = private} @p : !llvm.ptr init {
^bb0(%mold: !llvm.ptr, %new: !llvm.ptr):
  %one = llvm.mlir.constant(1 : i64) : i64
  // expected-error @below {{@p keeps its copy on the stack}}
  %room = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.store %room, %new : !llvm.ptr, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
}
llvm.func @stack(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, !llvm.ptr) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@p %x -> %b [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

// expected-note @below {{the privatizer is here}}
omp.private {type = firstprivate} @p : i32 copy {
^bb0(%old: i32, %new: i32):
  omp.yield(%old : i32)
}
llvm.func @mismatch(%x: !llvm.ptr) {
  // expected-error @below {{which @p does not take}}
  omp.target nowait private(@p %x -> %b : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = private} @p : i32
llvm.func @indirect(%x: !llvm.ptr) {
  // expected-error @below {{its map has var_ptr_ptr}}
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%x : !llvm.ptr) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@p %x -> %b [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @bounds(%x: !llvm.ptr, %n: i64) {
  %half = omp.map.bounds extent(%n : i64)
  // expected-error @below {{the members or bounds of this map are malformed}}
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) bounds(%half) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

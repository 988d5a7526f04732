// Privatizers that work on values, that yield other storage, and whose names or regions repeat.
// RUN: offload-opt --omp-offload-privatization-prepare %s | FileCheck %s
// RUN: offload-opt --omp-offload-privatization-prepare --emit=llvm %s -o %t.ll
!text = !llvm.struct<(ptr, i64)>
llvm.func @elsewhere() -> !llvm.ptr
llvm.func @first_copy()

omp.private {type = firstprivate} @text : !text init {
^bb0(%mold: !text, %new: !text):
  omp.yield(%mold : !text)
} copy {
^bb0(%old: !text, %new: !text):
  omp.yield(%new : !text)
} dealloc {
^bb0(%new: !text):
  omp.yield
}

// CHECK-LABEL: llvm.func @by_value
// CHECK:         %[[BLOCK:.*]] = llvm.call @malloc(
// CHECK:         %[[BLANK:.*]] = llvm.mlir.undef
// CHECK:         %[[NEW:.*]] = llvm.call @text_init(%arg0, %[[BLANK]])
// CHECK:         %[[COPY:.*]] = llvm.call @text_copy(%arg0, %[[NEW]])
// CHECK:         llvm.store %[[COPY]], %[[BLOCK]]
// CHECK:         omp.map.info var_ptr(%[[BLOCK]]
// CHECK:         private(@text %[[COPY]]
// CHECK:         %[[KEPT:.*]] = llvm.load %[[BLOCK]]
// CHECK:         llvm.call @text_dealloc(%[[KEPT]])
llvm.func @by_value(%text: !text, %slot: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%slot : !llvm.ptr, !text) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@text %text -> %b [map_idx=0] : !text) {
    omp.terminator
  }
  llvm.return
}

omp.private {type = private} @moved : i32 init {
^bb0(%mold: !llvm.ptr, %new: !llvm.ptr):
  %other = llvm.call @elsewhere() : () -> !llvm.ptr
  omp.yield(%other : !llvm.ptr)
}

// CHECK-LABEL: llvm.func @other_storage
// CHECK:         %[[NEW:.*]] = llvm.call @moved_init(
// CHECK:         omp.map.info var_ptr(%[[NEW]]
// CHECK:         private(@moved %[[NEW]]
llvm.func @other_storage(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@moved %x -> %b [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

omp.private {type = firstprivate} @first : i32 copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  %value = llvm.load %old : !llvm.ptr -> i32
  llvm.store %value, %new : i32, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
}
omp.private {type = firstprivate} @second : i32 copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  %value = llvm.load %old : !llvm.ptr -> i32
  llvm.store %value, %new : i32, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
}

// CHECK-LABEL: llvm.func @identical
// CHECK:         llvm.call @first_copy.1(%arg0,
// CHECK:         llvm.call @first_copy.1(%arg1,
// CHECK-NOT:     @second_copy
llvm.func @identical(%x: !llvm.ptr, %y: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a, %1 -> %b : !llvm.ptr, !llvm.ptr) private(@first %x -> %c [map_idx=0], @second %y -> %d [map_idx=1] : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

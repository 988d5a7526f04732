// One block holds all of a launch's copies, with no data layout to go by.
// RUN: offload-opt --omp-offload-privatization-prepare %s | FileCheck %s
// RUN: offload-opt --omp-offload-privatization-prepare --emit=llvm %s -o %t.ll
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>

// CHECK-LABEL: llvm.func @mixed
// CHECK:         %[[SIZE:.*]] = llvm.mlir.constant(18 : i64)
// CHECK:         %[[BLOCK:.*]] = llvm.call @malloc(%[[SIZE]])
// CHECK:         llvm.store %{{.*}}, %[[BLOCK]] : i8
// CHECK:         %[[EIGHT:.*]] = llvm.mlir.constant(8 : i64)
// CHECK:         %[[SLOT:.*]] = llvm.getelementptr %[[BLOCK]][%[[EIGHT]]]
// CHECK:         llvm.store %{{.*}}, %[[SLOT]] : i64
// CHECK:         llvm.mlir.constant(16 : i64)
// CHECK-NOT:     @malloc
// CHECK:         omp.task
// CHECK-NEXT:      llvm.call @free(%[[BLOCK]])
llvm.func @mixed(%byte: !llvm.ptr, %long: !llvm.ptr, %short: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%byte : !llvm.ptr, i8) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%long : !llvm.ptr, i64) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  %2 = omp.map.info var_ptr(%short : !llvm.ptr, i16) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a, %1 -> %b, %2 -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

omp.private {type = firstprivate} @wide : vector<8xf64> copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  %value = llvm.load %old : !llvm.ptr -> vector<8xf64>
  llvm.store %value, %new : vector<8xf64>, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
}

// The start is rounded up, and the address that malloc gave is the one freed.
// CHECK-LABEL: llvm.func @over_aligned
// CHECK:         llvm.mlir.constant(127 : i64)
// CHECK:         %[[BLOCK:.*]] = llvm.call @malloc(
// CHECK:         llvm.mlir.constant(63 : i64)
// CHECK:         %[[START:.*]] = llvm.getelementptr %[[BLOCK]]
// CHECK:         llvm.call @wide_copy(%arg0, %[[START]])
// CHECK:         llvm.call @free(%[[BLOCK]])
llvm.func @over_aligned(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, vector<8xf64>) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@wide %x -> %b [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// A temporary descriptor is copied, but not a variable's, and never the data.
// CHECK-LABEL: llvm.func @descriptors
// CHECK:         %[[TEMPORARY:.*]] = llvm.alloca
// CHECK:         %[[NAMED:.*]] = llvm.alloca
// CHECK:         omp.map.info var_ptr(%[[NAMED]] {{.*}} members
// CHECK:         llvm.mlir.constant(48 : i64)
// CHECK:         %[[BLOCK:.*]] = llvm.call @malloc(
// CHECK:         %[[VALUE:.*]] = llvm.load %[[TEMPORARY]]
// CHECK:         llvm.store %[[VALUE]], %[[BLOCK]]
// CHECK:         omp.map.info var_ptr(%[[BLOCK]] : !llvm.ptr, i32) map_clauses(tofrom)
llvm.func @descriptors() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %temporary = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %named = llvm.alloca %one x !box {bindc_name = "field"} : (i64) -> !llvm.ptr
  %0 = llvm.getelementptr %temporary[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %1 = omp.map.info var_ptr(%temporary : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%0 : !llvm.ptr) -> !llvm.ptr
  %2 = omp.map.info var_ptr(%temporary : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%1 : [0] : !llvm.ptr) -> !llvm.ptr
  %3 = llvm.getelementptr %named[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %4 = omp.map.info var_ptr(%named : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%3 : !llvm.ptr) -> !llvm.ptr
  %5 = omp.map.info var_ptr(%named : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%4 : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target nowait map_entries(%2 -> %a, %5 -> %b, %1 -> %c, %4 -> %d : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// CHECK-LABEL: llvm.func @device_address
// CHECK:         %[[BLOCK:.*]] = llvm.call @malloc(
// CHECK:         %[[MAP:.*]] = omp.map.info var_ptr(%[[BLOCK]]
// CHECK:         has_device_addr(%[[MAP]]
llvm.func @device_address() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %temporary = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %0 = omp.map.info var_ptr(%temporary : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) -> !llvm.ptr
  omp.target nowait has_device_addr(%0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// RUN: offload-opt --split-input-file %s -o %t
// RUN: offload-opt --split-input-file --omp-offload-privatization-prepare --verify-diagnostics %s | diff %t -

// A device module.
module attributes {omp.is_target_device = true} {
  llvm.func @device(%x: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
    omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}

// -----

// A synchronous target, and a deferred one that takes nothing from the frame.
omp.private {type = private} @scalar : i32
llvm.func @host(%x: !llvm.ptr, %y: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
  omp.target map_entries(%0 -> %a : !llvm.ptr) {
    omp.terminator
  }
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%1 -> %a : !llvm.ptr) private(@scalar %y -> %b : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

omp.private {type = private} @scalar : i32
llvm.func @both(%x: !llvm.ptr, %value: i32) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  // expected-warning @below {{'x' is left in the launcher's frame}}
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) private(@scalar %x -> %b [map_idx=0] : !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i32) : i32
    llvm.store %one, %a : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}

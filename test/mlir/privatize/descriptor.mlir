// A firstprivate descriptor, launched in a loop and again after it, beside a user of the same maps.
// RUN: offload-opt --omp-offload-privatization-prepare %s -o %t
// RUN: FileCheck %s < %t
// RUN: diff %S/descriptor.expected %t
// RUN: offload-opt --omp-offload-privatization-prepare %t | diff %t -
// RUN: mlir-translate --mlir-to-llvmir %t -o %t.ll
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>

// CHECK-COUNT-1: llvm.func @malloc(
// CHECK-NOT: llvm.func @malloc(
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

omp.private {type = firstprivate} @p : !box init {
^bb0(%mold: !llvm.ptr, %new: !llvm.ptr):
  %data = llvm.load %mold : !llvm.ptr -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %absent = llvm.icmp "eq" %data, %null : !llvm.ptr
  llvm.cond_br %absent, ^none, ^some
^none:
  llvm.store %null, %new : !llvm.ptr, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
^some:
  %size = llvm.mlir.constant(40 : i64) : i64
  %fresh = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.store %fresh, %new : !llvm.ptr, !llvm.ptr
  omp.yield(%new : !llvm.ptr)
} copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  omp.yield(%new : !llvm.ptr)
} dealloc {
^bb0(%new: !llvm.ptr):
  %data = llvm.load %new : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%data) : (!llvm.ptr) -> ()
  omp.yield
}

// CHECK-LABEL: llvm.func @launch
// CHECK-NOT:     @malloc
// CHECK:         omp.target_enter_data map_entries(%[[OLD:[0-9]+]],
// CHECK:       ^bb1:
// CHECK:         %[[SIZE:.*]] = llvm.mlir.constant(48 : i64)
// CHECK:         %[[BLOCK:.*]] = llvm.call @malloc(%[[SIZE]])
// CHECK:         llvm.call @offload_opt_v3_check_allocation(%[[BLOCK]])
// CHECK:         llvm.call @p_init(%[[VAR:[0-9]+]], %[[BLOCK]])
// CHECK:         llvm.call @p_copy(%[[VAR]], %[[BLOCK]])
// CHECK:         %[[BASE:.*]] = llvm.getelementptr %[[BLOCK]][0, 0]
// CHECK:         omp.map.info var_ptr(%[[BLOCK]] {{.*}} var_ptr_ptr(%[[BASE]]
// CHECK:         omp.map.info var_ptr(%[[BLOCK]] {{.*}} members(
// CHECK:         omp.target depend(taskdependin -> %arg1 : !llvm.ptr, taskdependout -> %[[BLOCK]] : !llvm.ptr) nowait {{.*}} private(@p %[[BLOCK]]
// CHECK:         omp.task depend(taskdependin -> %[[BLOCK]] : !llvm.ptr) {
// CHECK-NEXT:      llvm.call @p_dealloc(%[[BLOCK]])
// CHECK-NEXT:      llvm.call @free(%[[BLOCK]])
// CHECK:       ^bb2:
// CHECK:         llvm.call @p_init(
// CHECK:         omp.target map_entries(%[[OLD]] {{.*}} private(@p %[[VAR]]
llvm.func @launch(%again: i1, %gate: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %var = llvm.alloca %one x !box {bindc_name = "weights"} : (i64) -> !llvm.ptr
  %base = llvm.getelementptr %var[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%var : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
  %map = omp.map.info var_ptr(%var : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target_enter_data map_entries(%map, %data : !llvm.ptr, !llvm.ptr)
  llvm.br ^loop
^loop:
  omp.target depend(taskdependin -> %gate : !llvm.ptr) nowait map_entries(%map -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@p %var -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.cond_br %again, ^loop, ^done
^done:
  omp.target nowait map_entries(%map -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@p %var -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  omp.target map_entries(%map -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@p %var -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// CHECK:      llvm.func linkonce_odr hidden @offload_opt_v3_check_allocation
// CHECK:        llvm.call @perror
// CHECK-NEXT:   llvm.call @abort
// CHECK:      llvm.func internal @p_init({{.*}} {always_inline}
// CHECK-NOT:  @p_init
// CHECK:      llvm.func internal @p_copy({{.*}} {always_inline}
// CHECK:      llvm.func internal @p_dealloc({{.*}} {always_inline}
// CHECK-NOT:  llvm.func

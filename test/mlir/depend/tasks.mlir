// RUN: offload-opt --omp-lower-data-depend --offload-report %s -o %t | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s < %t
// RUN: diff %S/tasks.expected %t
// RUN: offload-opt --omp-lower-data-depend %t | diff %t -
// RUN: mlir-translate --mlir-to-llvmir %t -o %t.ll
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  // CHECK-LABEL: @tasks
  llvm.func @tasks(%x: !llvm.ptr, %device: i32, %wanted: i1) {
    %to = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    // CHECK:      omp.task depend(taskdependout -> %arg0 : !llvm.ptr) {
    // CHECK-NEXT:   omp.target_enter_data device(%arg1 : i32) if(%arg2) map_entries(%0 : !llvm.ptr){{$}}
    omp.target_enter_data depend(taskdependout -> %x : !llvm.ptr) device(%device : i32) if(%wanted) map_entries(%to : !llvm.ptr) nowait
    // CHECK:      %[[NEVER:.*]] = llvm.mlir.constant(false)
    // CHECK-NEXT: omp.task depend(taskdependin -> %arg0 : !llvm.ptr) if(%[[NEVER]]) {
    // CHECK-NEXT:   omp.target_update map_entries
    omp.target_update depend(taskdependin -> %x : !llvm.ptr) map_entries(%to : !llvm.ptr)
    // CHECK-NOT:  omp.task
    // CHECK:      omp.target_update map_entries(%0 : !llvm.ptr) nowait
    omp.target_update map_entries(%to : !llvm.ptr) nowait
    llvm.return
  }

  // CHECK-LABEL: @temporary_descriptor
  llvm.func @temporary_descriptor(%x: !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
    %base = llvm.getelementptr %box[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
    %0 = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
    %1 = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%0 : [0] : !llvm.ptr) -> !llvm.ptr
    // CHECK:      %[[ADDRESS:.*]] = llvm.load
    // CHECK-NEXT: %[[DATA:.*]] = omp.map.info var_ptr(%[[ADDRESS]] : !llvm.ptr, i32) map_clauses(to) capture(ByRef) ->
    // CHECK-NEXT: omp.task
    // CHECK-NEXT:   omp.target_enter_data map_entries(%[[DATA]] : !llvm.ptr)
    omp.target_enter_data depend(taskdependout -> %x : !llvm.ptr) map_entries(%1, %0 : !llvm.ptr, !llvm.ptr) nowait
    %2 = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(from) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
    %3 = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(from) capture(ByRef) members(%2 : [0] : !llvm.ptr) -> !llvm.ptr
    // The descriptor is released, but not written to.
    // CHECK:      map_clauses(from) capture(ByRef) ->
    // CHECK-NEXT: map_clauses(storage) capture(ByRef) ->
    // CHECK-NEXT: omp.target_exit_data {{.*}} nowait
    omp.target_exit_data map_entries(%3, %2 : !llvm.ptr, !llvm.ptr) nowait
    %4 = omp.map.info var_ptr(%box : !llvm.ptr, i32) map_clauses(from) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
    %5 = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(from) capture(ByRef) members(%2, %4 : [0], [0] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    // WHY: declined: not deferred: it needs a descriptor that dies with the frame
    // CHECK: omp.target_exit_data map_entries({{.*}}){{$}}
    omp.target_exit_data map_entries(%5, %2, %4 : !llvm.ptr, !llvm.ptr, !llvm.ptr) nowait
    llvm.return
  }
}

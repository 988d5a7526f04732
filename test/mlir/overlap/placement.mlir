// Where the issue and the wait land.
// RUN: offload-opt --omp-overlap-transfers %s -o %t
// RUN: FileCheck %s < %t
// RUN: diff %S/placement.expected %t
// RUN: offload-opt --omp-overlap-transfers %t | diff %t -
// RUN: mlir-translate --mlir-to-llvmir %t -o %t.ll
// RUN: offload-opt --omp-overlap-transfers=print-groups %s 2>&1 >/dev/null | FileCheck %s --check-prefix=GROUP
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
!big = !llvm.array<1000000 x i32>
module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @opaque()

  // CHECK-LABEL: @both_ways
  // CHECK:         llvm.call @opaque
  // CHECK-NEXT:    llvm.intr.memcpy
  // CHECK:         omp.map.bounds
  // CHECK:         %[[THREAD:.*]] = llvm.call @__kmpc_global_thread_num
  // CHECK-NEXT:    llvm.call @__kmpc_taskgroup(%{{.*}}, %[[THREAD]])
  // CHECK-NEXT:    omp.target_enter_data {{.*}} nowait
  // CHECK-NEXT:    llvm.br ^bb1
  // CHECK:       ^bb4:
  // CHECK-NEXT:    llvm.load
  // CHECK-NEXT:    llvm.call @__kmpc_end_taskgroup(%{{.*}}, %[[THREAD]])
  // CHECK-NEXT:    llvm.call @opaque
  llvm.func @both_ways(%x: !llvm.ptr {llvm.noalias}, %again: i1) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %size = llvm.mlir.constant(48 : i64) : i64
    %copy = llvm.alloca %one x !box : (i64) -> !llvm.ptr
    %sum = llvm.alloca %one x i64 {bindc_name = "sum"} : (i64) -> !llvm.ptr
    llvm.call @opaque() : () -> ()
    llvm.br ^before
  ^before:
    llvm.store %one, %sum : i64, !llvm.ptr
    llvm.cond_br %again, ^before, ^transfer
  ^transfer:
    "llvm.intr.memcpy"(%copy, %x, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %0 = llvm.getelementptr %copy[0, 7, 0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %extent = llvm.load %0 : !llvm.ptr -> i64
    %1 = omp.map.bounds lower_bound(%one : i64) upper_bound(%extent : i64)
    %base = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
    %2 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) bounds(%1) -> !llvm.ptr
    %3 = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%2 : [0] : !llvm.ptr) -> !llvm.ptr
    // GROUP:      :[[@LINE+5]]:5: remark: the set-up group has 7 operations
    // GROUP:      note: llvm.intr.memcpy
    // GROUP:      note: llvm.load
    // GROUP:      note: omp.map.bounds
    // GROUP-COUNT-2: note: omp.map.info
    omp.target_enter_data map_entries(%3, %2 : !llvm.ptr, !llvm.ptr)
    llvm.br ^after
  ^after:
    llvm.store %one, %sum : i64, !llvm.ptr
    llvm.cond_br %again, ^after, ^done
  ^done:
    %4 = llvm.load %base : !llvm.ptr -> !llvm.ptr
    llvm.call @opaque() : () -> ()
    llvm.return
  }

  // The second transfer stops at the wait of the first, and its own wait stops at a read of the data.
  // CHECK-LABEL: @in_turn
  // CHECK:         omp.target_update {{.*}} nowait
  // CHECK:       ^bb2:
  // CHECK:         llvm.call @__kmpc_end_taskgroup
  // CHECK-NOT:     ^bb
  // CHECK:         llvm.call @__kmpc_taskgroup
  // CHECK-NEXT:    omp.target_update {{.*}} nowait
  // CHECK:       ^bb4:
  // CHECK-NEXT:    llvm.call @__kmpc_end_taskgroup
  // CHECK-NEXT:    llvm.load %arg0
  llvm.func @in_turn(%x: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_update map_entries(%0 : !llvm.ptr)
    llvm.br ^first
  ^first:
    %1 = llvm.load %x : !llvm.ptr -> i32
    llvm.cond_br %again, ^first, ^between
  ^between:
    %2 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(from) capture(ByRef) -> !llvm.ptr
    omp.target_update map_entries(%2 : !llvm.ptr)
    llvm.br ^second
  ^second:
    llvm.cond_br %again, ^second, ^done
  ^done:
    %3 = llvm.load %x : !llvm.ptr -> i32
    llvm.return
  }

  // CHECK-LABEL: @region
  // CHECK:         %[[IN:.*]] = omp.map.info {{.*}} map_clauses(always, present, to)
  // CHECK:         omp.target_enter_data if(%arg1) map_entries(%[[IN]] : !llvm.ptr) nowait
  // CHECK:         llvm.cond_br
  // CHECK:         llvm.call @__kmpc_end_taskgroup
  // CHECK-NEXT:    llvm.call @opaque
  // CHECK:         %[[OUT:.*]] = omp.map.info {{.*}} map_clauses(always, from)
  // CHECK-NEXT:    omp.target_exit_data if(%arg1) map_entries(%[[OUT]] : !llvm.ptr) {offload_opt.keeps_descriptors}{{$}}
  llvm.func @region(%x: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(always, present, tofrom) capture(ByRef) -> !llvm.ptr
    omp.target_data if(%again) map_entries(%0 : !llvm.ptr) {
      llvm.br ^loop
    ^loop:
      llvm.cond_br %again, ^loop, ^done
    ^done:
      llvm.call @opaque() : () -> ()
      omp.terminator
    }
    llvm.return
  }
}

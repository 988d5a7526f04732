// RUN: offload-opt --omp-skip-unused-maps %s -o %t
// RUN: FileCheck %s < %t
// RUN: diff %S/skipped.expected %t
// RUN: offload-opt --omp-skip-unused-maps %t | diff %t -
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
llvm.func @helper()
llvm.mlir.global internal @ordinary() : i32
omp.private {type = private} @p : i32

// Literals keep the parameters. Members go, and map_idx follows.
// CHECK-LABEL: @skipped
// CHECK:         %[[Y:.*]] = omp.map.info var_ptr(%arg1
// CHECK:         llvm.mlir.addressof @offload_opt.unused
// CHECK-NEXT:    %[[FIRST:.*]] = omp.map.info {{.*}} capture(ByCopy) -> !llvm.ptr {name = "field"}
// CHECK:         %[[SECOND:.*]] = omp.map.info {{.*}} capture(ByCopy)
// CHECK:         omp.target map_entries(%[[FIRST]] -> %arg3, %[[SECOND]] -> %arg4, %[[Y]] -> %arg5 : {{.*}}[map_idx=2]
llvm.func @skipped(%x: !llvm.ptr {llvm.noalias}, %y: !llvm.ptr {llvm.noalias}, %z: !llvm.ptr {llvm.noalias}) {
  %base = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%0 : [0] : !llvm.ptr) -> !llvm.ptr {name = "field"}
  %2 = omp.map.info var_ptr(%z : !llvm.ptr, i32) map_clauses(implicit, tofrom) capture(ByRef) -> !llvm.ptr
  %3 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%1 -> %a, %0 -> %b, %2 -> %c, %3 -> %d : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) private(@p %y -> %e [map_idx=3] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// No callee can reach a local or an ordinary global.
// CHECK-LABEL: @with_a_call
// CHECK-NOT:     ByRef
// CHECK:         omp.target
llvm.func @with_a_call() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %local = llvm.alloca %one x i32 {bindc_name = "local"} : (i64) -> !llvm.ptr
  %global = llvm.mlir.addressof @ordinary : !llvm.ptr
  %0 = omp.map.info var_ptr(%local : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%global : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%0 -> %a, %1 -> %b : !llvm.ptr, !llvm.ptr) {
    llvm.call @helper() : () -> ()
    omp.terminator
  }
  llvm.return
}

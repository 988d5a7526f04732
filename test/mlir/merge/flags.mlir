// RUN: offload-opt --omp-merge-duplicate-maps %s -o %t
// RUN: FileCheck %s < %t
// RUN: diff %S/flags.expected %t
// RUN: offload-opt --omp-merge-duplicate-maps %t | diff %t -
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>

// The first entry takes all flags. The others stay, since they are parameters.
// CHECK-LABEL: @on_target
// CHECK-NEXT:    map_clauses(present, tofrom)
// CHECK-NEXT:    map_clauses(storage)
// CHECK-NEXT:    map_clauses(storage)
// CHECK-NEXT:    omp.target map_entries(%0 -> %arg1, %1 -> %arg2, %2 -> %arg3
llvm.func @on_target(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(storage) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %2 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(present, from) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%0 -> %a, %1 -> %b, %2 -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// Elsewhere they go. A map that another construct uses is not changed.
// CHECK-LABEL: @on_data
// CHECK-NEXT:    %[[SHARED:.*]] = omp.map.info {{.*}} map_clauses(from)
// CHECK-NEXT:    %[[MERGED:.*]] = omp.map.info {{.*}} map_clauses(from, delete)
// CHECK-NEXT:    omp.target_exit_data map_entries(%[[MERGED]] : !llvm.ptr)
// CHECK-NEXT:    omp.target_update map_entries(%[[SHARED]] : !llvm.ptr)
llvm.func @on_data(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(delete) capture(ByRef) -> !llvm.ptr
  omp.target_exit_data map_entries(%0, %1 : !llvm.ptr, !llvm.ptr)
  omp.target_update map_entries(%0 : !llvm.ptr)
  llvm.return
}

// CHECK-LABEL: @always_one_way
// CHECK-NEXT:    map_clauses(present, to)
// CHECK-NEXT:    map_clauses(always, from)
llvm.func @always_one_way(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(always, present, from) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_data map_entries(%0, %1 : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// The bounds are loaded twice, through two copies of the descriptor.
// CHECK-LABEL: @descriptors
// CHECK:         %[[DATA:.*]] = omp.map.info {{.*}} map_clauses(to) {{.*}} var_ptr_ptr
// CHECK-NEXT:    %[[BOX:.*]] = omp.map.info {{.*}} map_clauses(always, to)
// CHECK-NOT:     omp.map.info
// CHECK:         omp.target_enter_data map_entries(%[[BOX]], %[[DATA]] :
llvm.func @descriptors(%x: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %size = llvm.mlir.constant(48 : i64) : i64
  %base = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %first = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %second = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  "llvm.intr.memcpy"(%first, %x, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %0 = llvm.getelementptr %first[0, 7, 0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  %1 = llvm.load %0 : !llvm.ptr -> i64
  %2 = omp.map.bounds lower_bound(%zero : i64) upper_bound(%1 : i64)
  %3 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(storage) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) bounds(%2) -> !llvm.ptr
  %4 = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%3 : [0] : !llvm.ptr) -> !llvm.ptr
  "llvm.intr.memcpy"(%second, %x, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %5 = llvm.getelementptr %second[0, 7, 0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  %6 = llvm.load %5 : !llvm.ptr -> i64
  %7 = omp.map.bounds lower_bound(%zero : i64) upper_bound(%6 : i64)
  %8 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) bounds(%7) -> !llvm.ptr
  %9 = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%8 : [0] : !llvm.ptr) -> !llvm.ptr
  omp.target_enter_data map_entries(%4, %9, %3, %8 : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)
  llvm.return
}

// A repeated component is found by its address, goes with its argument, and map_idx follows.
omp.private {type = private} @p : i32
// CHECK-LABEL: @components
// CHECK:         %[[PART:.*]] = omp.map.info {{.*}} map_clauses(tofrom)
// CHECK:         members(%[[PART]] : [1] :
// CHECK:         %[[PART]] -> %[[ARGUMENT:[a-z0-9]+]], {{.*}}[map_idx=2]
// CHECK-NEXT:      llvm.load volatile %[[ARGUMENT]]
llvm.func @components(%s: !llvm.ptr, %y: !llvm.ptr) {
  %0 = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32,i32)>
  %1 = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32,i32)>
  %2 = omp.map.info var_ptr(%0 : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr
  %3 = omp.map.info var_ptr(%1 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %4 = omp.map.info var_ptr(%s : !llvm.ptr, !llvm.struct<(i32,i32)>) map_clauses(from) capture(ByRef) members(%2, %3 : [1], [1, 0] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {partial_map = true}
  %5 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%4 -> %a, %2 -> %b, %3 -> %c, %5 -> %d : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) private(@p %y -> %e [map_idx=3] : !llvm.ptr) {
    %6 = llvm.load volatile %c : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

// RUN: offload-opt %s -o %t
// RUN: offload-opt --omp-skip-unused-maps --offload-report %s -o %t.after | FileCheck %s
// RUN: diff %t %t.after
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
!pair = !llvm.struct<(i32, i32)>
llvm.func @helper()
llvm.mlir.global external @plain() : i32
llvm.mlir.global external @resident() {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (link)>} : i32
omp.private {type = private} @p : i32
omp.declare_mapper @mapper : !pair {
^bb0(%s: !llvm.ptr):
  %0 = omp.map.info var_ptr(%s : !llvm.ptr, !pair) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.declare_mapper.info map_entries(%0 : !llvm.ptr)
}

// CHECK: `always` asks for the copy
// CHECK: `present` must still be checked
// CHECK-COUNT-4: it has a mapper or a special modifier
llvm.func @modifiers(%u: !llvm.ptr, %v: !llvm.ptr, %w: !llvm.ptr, %x: !llvm.ptr, %y: !llvm.ptr, %z: !llvm.ptr) {
  %base = llvm.getelementptr %u[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  %data = omp.map.info var_ptr(%u : !llvm.ptr, i32) map_clauses(always, from) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
  %0 = omp.map.info var_ptr(%u : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr {name = "u"}
  %1 = omp.map.info var_ptr(%v : !llvm.ptr, i32) map_clauses(present, to) capture(ByRef) -> !llvm.ptr {name = "v"}
  %2 = omp.map.info var_ptr(%w : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) mapper(@mapper) -> !llvm.ptr {name = "w"}
  %3 = omp.map.info var_ptr(%x : !llvm.ptr, !llvm.ptr) map_clauses(attach) capture(ByRef) var_ptr_ptr(%x : !llvm.ptr) -> !llvm.ptr {name = "x"}
  %4 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(ompx_hold, to) capture(ByRef) -> !llvm.ptr {name = "y"}
  %5 = omp.map.info var_ptr(%z : !llvm.ptr, !llvm.ptr) map_clauses(is_device_ptr, to) capture(ByRef) -> !llvm.ptr {name = "z"}
  omp.target map_entries(%0 -> %a, %1 -> %b, %2 -> %c, %3 -> %d, %4 -> %e, %5 -> %f, %data -> %g : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

llvm.func @other_names(%x: !llvm.ptr, %y: !llvm.ptr) {
  %resident = llvm.mlir.addressof @resident : !llvm.ptr
  %plain = llvm.mlir.addressof @plain : !llvm.ptr
  // CHECK-COUNT-2: the device knows this global by name
  // CHECK: it may stand for a global that the kernel or its callees use
  %0 = omp.map.info var_ptr(%resident : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%plain : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %2 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target map_entries(%0 -> %a, %1 -> %b, %2 -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %named = llvm.mlir.addressof @plain : !llvm.ptr
    omp.terminator
  }
  // CHECK: it may stand for a global that the kernel or its callees use
  omp.target map_entries(%2 -> %a : !llvm.ptr) {
    llvm.call @helper() : () -> ()
    omp.terminator
  }
  // CHECK: an entry in use may share its storage
  %3 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(implicit, tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%2 -> %a, %3 -> %b : !llvm.ptr, !llvm.ptr) {
    %4 = llvm.load volatile %b : !llvm.ptr -> i32
    omp.terminator
  }
  llvm.return
}

// A duplicate in use, a component of a structure in use, a privatizer's original, a data construct.
// CHECK-NOT: omp-skip
llvm.func @in_use(%x: !llvm.ptr, %s: !llvm.ptr, %y: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %1 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(storage) capture(ByRef) -> !llvm.ptr
  %2 = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  %3 = omp.map.info var_ptr(%2 : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  %4 = omp.map.info var_ptr(%s : !llvm.ptr, !pair) map_clauses(to) capture(ByRef) members(%3 : [1] : !llvm.ptr) -> !llvm.ptr {partial_map = true}
  %5 = omp.map.info var_ptr(%y : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%0 -> %a, %1 -> %b, %4 -> %c, %5 -> %d, %3 -> %e : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) private(@p %y -> %f [map_idx=3] : !llvm.ptr) {
    %6 = llvm.load volatile %b : !llvm.ptr -> i32
    %7 = llvm.load volatile %c : !llvm.ptr -> i32
    omp.terminator
  }
  omp.target_data map_entries(%0 : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// CHECK: omp-skip-unused-maps{{.*}}it must run before the privatization pass
llvm.func @prepared(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
    omp.terminator
  } {offload_opt.prepared}
  llvm.return
}

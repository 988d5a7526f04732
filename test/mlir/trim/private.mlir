// RUN: offload-opt --omp-trim-private-maps --offload-report %s -o %t | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s < %t
// RUN: diff %S/private.expected %t
// RUN: offload-opt --omp-trim-private-maps %t | diff %t -
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
llvm.func @inspect(!llvm.ptr)

omp.private {type = firstprivate} @first : !box copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  omp.yield(%new : !llvm.ptr)
} dealloc {
^bb0(%new: !llvm.ptr):
  omp.yield
}
omp.private {type = private} @shape : !box init {
^bb0(%mold: !llvm.ptr, %new: !llvm.ptr):
  %0 = llvm.getelementptr %mold[0, 7, 0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
  %extent = llvm.load %0 : !llvm.ptr -> i64
  omp.yield(%new : !llvm.ptr)
} dealloc {
^bb0(%new: !llvm.ptr):
  omp.yield
}
omp.private {type = private} @curious : !box init {
^bb0(%mold: !llvm.ptr, %new: !llvm.ptr):
  llvm.call @inspect(%mold) : (!llvm.ptr) -> ()
  omp.yield(%new : !llvm.ptr)
} dealloc {
^bb0(%new: !llvm.ptr):
  omp.yield
}
omp.private {type = firstprivate} @pointer : !box copy {
^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
  omp.yield(%new : !llvm.ptr)
}

// CHECK-LABEL: llvm.func @trimmed
llvm.func @trimmed(%x: !llvm.ptr) {
  %base = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
  // CHECK:      %[[DATA:.*]] = omp.map.info {{.*}} map_clauses(tofrom)
  // CHECK-NEXT: %[[BOX:.*]] = omp.map.info
  %data = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
  %box = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr

  // CHECK-NEXT: map_clauses(to) {{.*}} var_ptr_ptr
  // CHECK-NEXT: map_clauses(always, to)
  // CHECK-NEXT: private(@first
  // WHY: not copied back
  omp.target map_entries(%box -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@first %x -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  // CHECK:      %[[DEFERRED:.*]] = omp.map.info var_ptr(%arg0 {{.*}} map_clauses(to, private) capture(ByRef) ->
  // CHECK-NEXT: omp.target nowait map_entries(%[[DEFERRED]] -> %arg1 : !llvm.ptr) private(@shape
  // WHY: private: only its shape goes to the device
  omp.target nowait map_entries(%box -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@shape %x -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  // CHECK:      %[[ALONE:.*]] = omp.map.info var_ptr(%arg0 {{.*}} map_clauses(to, private) capture(ByRef) ->
  // CHECK-NEXT: omp.target map_entries(%[[ALONE]] -> %arg1 : !llvm.ptr) private(@shape
  // WHY: private: only its shape goes to the device
  omp.target map_entries(%box -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@shape %x -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  // This init may read the data.
  // CHECK:      map_clauses(to) {{.*}} var_ptr_ptr
  // CHECK:      private(@curious
  // WHY: not copied back
  omp.target map_entries(%box -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@curious %x -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  // CHECK: omp.target map_entries(%[[BOX]] {{.*}} private(@pointer
  // WHY: declined: what a private pointer points to is shared data
  omp.target map_entries(%box -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@pointer %x -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  // CHECK: omp.target map_entries(%[[BOX]] {{.*}} private(@first
  // WHY: declined: the kernel also uses the original
  omp.target map_entries(%box -> %a, %data -> %b : !llvm.ptr, !llvm.ptr) private(@first %x -> %c [map_idx=0] : !llvm.ptr) {
    %0 = llvm.load volatile %a : !llvm.ptr -> i32
    omp.terminator
  }
  // WHY: declined: it has a mapper or a special modifier
  %held = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(ompx_hold, tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%held -> %a : !llvm.ptr) private(@first %x -> %c [map_idx=0] : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// The host's module. With `omp.is_target_device = true` it also serves as the device's.
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  omp.private {type = firstprivate} @_QFEanswer_firstprivate_i32 : i32 copy {
  ^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
    %0 = llvm.load %old : !llvm.ptr -> i32
    llvm.store %0, %new : i32, !llvm.ptr
    omp.yield(%new : !llvm.ptr)
  }
  omp.private {type = firstprivate} @_QFEz_firstprivate_ptr_z64 : !llvm.ptr copy {
  ^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
    %0 = llvm.load %old : !llvm.ptr -> !llvm.struct<(f64, f64)>
    llvm.store %0, %new : !llvm.struct<(f64, f64)>, !llvm.ptr
    omp.yield(%new : !llvm.ptr)
  }
  omp.private {type = private} @shape : !box init {
  ^bb0(%mold: !llvm.ptr, %new: !llvm.ptr):
    %0 = llvm.getelementptr %mold[0, 7, 0, 1] : (!llvm.ptr) -> !llvm.ptr, !box
    %extent = llvm.load %0 : !llvm.ptr -> i64
    omp.yield(%new : !llvm.ptr)
  }
  llvm.func @helper()

  llvm.func @assumed(%idle: !llvm.ptr, %scratch: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%idle : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "idle"}
    %base = llvm.getelementptr %scratch[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
    %1 = omp.map.info var_ptr(%scratch : !llvm.ptr, i32) map_clauses(implicit, tofrom) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
    %2 = omp.map.info var_ptr(%scratch : !llvm.ptr, !box) map_clauses(always, implicit, to) capture(ByRef) members(%1 : [0] : !llvm.ptr) -> !llvm.ptr {name = "scratch"}
    omp.target map_entries(%0 -> %a, %2 -> %b, %1 -> %c : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
      // USE: %value = llvm.load %a : !llvm.ptr -> i32 loc("k.f90":3:5)
      // DATA: %data = llvm.load %b : !llvm.ptr -> !llvm.ptr
      // DATA: %value = llvm.load %data : !llvm.ptr -> i32 loc("k.f90":4:5)
      // CALL: llvm.call @helper() : () -> () loc("k.f90":5:5)
      omp.parallel private(@shape %b -> %own : !llvm.ptr) {
        omp.terminator
      }
      omp.terminator
    } loc("k.f90":2:9)
    llvm.return
  }

  llvm.func @changed(%answer: !llvm.ptr, %z: !llvm.ptr, %rate: !llvm.ptr {fir.bindc_name = "rate", fir.optional}) {
    %0 = omp.map.info var_ptr(%answer : !llvm.ptr, i32) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "answer"}
    %1 = omp.map.info var_ptr(%rate : !llvm.ptr, f32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {name = "rate"}
    %2 = omp.map.info var_ptr(%answer : !llvm.ptr, i32) map_clauses(to) capture(ByCopy) -> !llvm.ptr
    %3 = omp.map.info var_ptr(%z : !llvm.ptr, !llvm.struct<(f64, f64)>) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%0 -> %a, %1 -> %b, %2 -> %c, %3 -> %d : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) private(@_QFEanswer_firstprivate_i32 %answer -> %e [map_idx=2], @_QFEz_firstprivate_ptr_z64 %z -> %f [map_idx=3] : !llvm.ptr, !llvm.ptr) {
      %present = llvm.ptrtoint %b : !llvm.ptr to i32
      llvm.store %present, %e : i32, !llvm.ptr
      omp.terminator
    } loc("k.f90":12:9)
    llvm.return
  }
}

#place = loc("kernel.f90":3:1)
module attributes {omp.is_target_device = false} {
  func.func private @unused()
  func.func private @twice(%x: i32) -> i32 {
    %0 = arith.addi %x, %x : i32
    return %0 : i32
  }
  func.func @structured(%n: index, %flag: i1) -> i32 {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %seed = arith.constant 21 : i32
    %slot = memref.alloca() : memref<i32>
    memref.store %seed, %slot[] : memref<i32>
    %start = memref.load %slot[] : memref<i32>
    %sum = scf.for %i = %zero to %n step %one iter_args(%partial = %start) -> i32 {
      %0 = func.call @twice(%partial) : (i32) -> i32
      scf.yield %0 : i32
    }
    cf.cond_br %flag, ^done(%sum : i32), ^done(%seed : i32)
  ^done(%result: i32):
    return %result : i32
  }
  llvm.func @lanes() -> i32 {
    %0 = nvvm.read.ptx.sreg.tid.x : i32
    %1 = rocdl.workitem.id.x : i32
    %2 = llvm.add %0, %1 : i32
    %3 = llvm.add %0, %1 : i32
    %4 = llvm.mul %2, %3 : i32
    llvm.return %4 : i32
  }
  llvm.func @offload() -> i32 {
    %one = llvm.mlir.constant(1 : i64) : i64
    %x = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
    %y = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
    %lane = llvm.call @lanes() : () -> i32
    llvm.store %lane, %y : i32, !llvm.ptr
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr
    omp.target nowait map_entries(%0 -> %a : !llvm.ptr) {
      omp.terminator
    } loc(#place)
    %1 = llvm.load %y : !llvm.ptr -> i32
    llvm.return %1 : i32
  }
}
// -----
func.func @second_part() {
  return
}

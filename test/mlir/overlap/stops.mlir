// Each thing that keeps a transfer as it is.
// RUN: offload-opt --split-input-file %s -o %t
// RUN: offload-opt --split-input-file --omp-overlap-transfers --offload-report %s -o %t.after | FileCheck %s
// RUN: diff %t %t.after
!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8, array<1 x array<3 x i64>>)>
!big = !llvm.array<1000000 x i32>
module attributes {omp.is_target_device = false, omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @opaque()
  llvm.mlir.global internal @global() : !big
  omp.declare_mapper @custom : !big {
  ^bb0(%s: !llvm.ptr):
    %0 = omp.map.info var_ptr(%s : !llvm.ptr, !big) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.declare_mapper.info map_entries(%0 : !llvm.ptr)
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_call(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.call @opaque() : () -> ()
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @an_openmp_operation(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    omp.flush
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @an_atomic(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %local = llvm.alloca %one x i64 {bindc_name = "local"} : (i64) -> !llvm.ptr
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    %1 = llvm.atomicrmw add %local, %one monotonic : !llvm.ptr, i64
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_volatile_load(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %local = llvm.alloca %one x i64 {bindc_name = "local"} : (i64) -> !llvm.ptr
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    %1 = llvm.load volatile %local : !llvm.ptr -> i32
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_fence(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.fence seq_cst
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_stack_restore(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.intr.stackrestore %y : !llvm.ptr
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_write_to_the_data(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.store %one, %x : i64, !llvm.ptr
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_write_that_may_alias(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.store %one, %y : i64, !llvm.ptr
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_read_of_what_comes_back(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(from) capture(ByRef) -> !llvm.ptr
    omp.target_update map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    %1 = llvm.load %x : !llvm.ptr -> i32
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_write_to_the_descriptor(%x: !llvm.ptr {llvm.noalias}, %y: !llvm.ptr, %again: i1) {
    %base = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
    %data = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
    omp.target_enter_data map_entries(%0, %data : !llvm.ptr, !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.store %y, %base : !llvm.ptr, !llvm.ptr
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_global_and_an_unknown_pointer(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %g = llvm.mlir.addressof @global : !llvm.ptr
    %0 = omp.map.info var_ptr(%g : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.store %again, %y : i1, !llvm.ptr
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: no independent loop stands next to it
  llvm.func @a_local_that_escapes(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %local = llvm.alloca %one x i64 {bindc_name = "local"} : (i64) -> !llvm.ptr
    llvm.store %local, %x : !llvm.ptr, !llvm.ptr
    %0 = omp.map.info var_ptr(%local : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.store %one, %y : i64, !llvm.ptr
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: it has nowait or depend of its own
  llvm.func @nowait(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr) nowait
    llvm.br ^loop
  ^loop:
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: it has nowait or depend of its own
  llvm.func @depend(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data depend(taskdependin -> %y : !llvm.ptr) map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: it has a mapper
  llvm.func @mapper(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) mapper(@custom) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // CHECK: declined: it copies less than 1 MiB
  llvm.func @small(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // The wait would run on one path and not on the other.
  // CHECK: declined: no independent loop stands next to it
  llvm.func @not_control_equivalent(%x: !llvm.ptr, %again: i1) {
    llvm.cond_br %again, ^transfer, ^loop
  ^transfer:
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.br ^loop
  ^loop:
    llvm.cond_br %again, ^loop, ^done
  ^done:
    llvm.return
  }

  // The loop computes the address.
  // CHECK: declined: no independent loop stands next to it
  llvm.func @computed_in_the_loop(%x: !llvm.ptr, %again: i1) {
    llvm.br ^loop(%x : !llvm.ptr)
  ^loop(%cursor: !llvm.ptr):
    %next = llvm.getelementptr %cursor[1] : (!llvm.ptr) -> !llvm.ptr, i32
    llvm.cond_br %again, ^loop(%next : !llvm.ptr), ^done
  ^done:
    %0 = omp.map.info var_ptr(%next : !llvm.ptr, !big) map_clauses(to) capture(ByRef) -> !llvm.ptr
    omp.target_enter_data map_entries(%0 : !llvm.ptr)
    llvm.return
  }

  // CHECK: declined: its body needs device addresses
  // CHECK: declined: its body may change a descriptor
  llvm.func @regions(%x: !llvm.ptr, %y: !llvm.ptr, %again: i1) {
    %base = llvm.getelementptr %x[0, 0] : (!llvm.ptr) -> !llvm.ptr, !box
    %data = omp.map.info var_ptr(%x : !llvm.ptr, !big) map_clauses(to) capture(ByRef) var_ptr_ptr(%base : !llvm.ptr) -> !llvm.ptr
    %0 = omp.map.info var_ptr(%x : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%data : [0] : !llvm.ptr) -> !llvm.ptr
    %1 = omp.map.info var_ptr(%y : !llvm.ptr, !big) map_clauses(return_param) capture(ByRef) -> !llvm.ptr
    omp.target_data map_entries(%0, %data : !llvm.ptr, !llvm.ptr) use_device_addr(%1 -> %device : !llvm.ptr) {
      omp.terminator
    }
    omp.target_data map_entries(%0, %data : !llvm.ptr, !llvm.ptr) {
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

// -----

// CHECK: declined: the module has no offload target
llvm.func @host_only(%x: !llvm.ptr) {
  %0 = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
  omp.target_enter_data map_entries(%0 : !llvm.ptr)
  llvm.return
}

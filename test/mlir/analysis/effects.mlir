// RUN: offload-opt --omp-print-effects --verify-diagnostics %s -o /dev/null
llvm.func @unknown()
llvm.func @free(!llvm.ptr)
llvm.func @_FortranAioOutputDescriptor(!llvm.ptr)
llvm.func @_FortranADestroy(!llvm.ptr)

// expected-remark @below {{own_frame: nothing}}
llvm.func @own_frame(%value: i64) {
  %slot = llvm.alloca %value x i64 : (i64) -> !llvm.ptr
  llvm.store %value, %slot : i64, !llvm.ptr
  llvm.return
}

// expected-remark-re @below {{reader: reads{{$}}}}
llvm.func @reader(%p: !llvm.ptr) {
  %value = llvm.load %p : !llvm.ptr -> i64
  llvm.return
}

// A summary passes round a cycle of calls.
// expected-remark @below {{ping: reads, writes, waits, synchronizes}}
llvm.func @ping() {
  llvm.call @pong() : () -> ()
  llvm.return
}

// expected-remark @below {{pong: reads, writes, waits, synchronizes}}
llvm.func @pong() {
  omp.taskwait
  llvm.call @ping() : () -> ()
  llvm.return
}

// expected-remark @below {{launcher: reads, writes, waits, unmaps, calls back, synchronizes}}
llvm.func @launcher(%n: i64) {
  %local = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  %other = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  %map = omp.map.info var_ptr(%local : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_update map_entries(%map : !llvm.ptr)
  // expected-remark @below {{to x: nothing}}
  llvm.call @unknown() : () -> ()
  // expected-remark-re @below {{to x: reads{{$}}}}
  llvm.call @_FortranAioOutputDescriptor(%local) : (!llvm.ptr) -> ()
  // expected-remark @below {{to x: nothing}}
  llvm.call @free(%other) : (!llvm.ptr) -> ()
  llvm.return
}

// expected-remark @below {{with_dummy: reads, writes, waits, unmaps, calls back, synchronizes}}
llvm.func @with_dummy(%dummy: !llvm.ptr, %null: !llvm.ptr, %n: i64) {
  %map = omp.map.info var_ptr(%dummy : !llvm.ptr, i64) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_update map_entries(%map : !llvm.ptr)
  // expected-remark @below {{to x: reads, writes}}
  llvm.call @unknown() : () -> ()
  // expected-remark-re @below {{to x: reads{{$}}}}
  llvm.call @reader(%dummy) : (!llvm.ptr) -> ()
  // expected-remark @below {{to x: nothing}}
  llvm.call @own_frame(%n) : (i64) -> ()
  // A final procedure may do anything.
  // expected-remark @below {{to x: reads, writes}}
  llvm.call @_FortranADestroy(%null) : (!llvm.ptr) -> ()
  llvm.return
}

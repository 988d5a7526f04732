// RUN: offload-opt --omp-print-flow --verify-diagnostics %s -o /dev/null
// expected-remark @below {{^bb0: dominator none, post-dominator ^bb3}}
// expected-remark @below {{^bb1: dominator ^bb0, post-dominator ^bb3}}
// expected-remark @below {{^bb2: dominator ^bb1, post-dominator ^bb1}}
// expected-remark @below {{^bb3: dominator ^bb0, post-dominator none}}
// expected-remark @below {{^bb4: dominator none, post-dominator ^bb3}}
llvm.func @loop_in_branch(%enter: i1, %again: i1) {
  llvm.cond_br %enter, ^bb1, ^bb3
^bb1:
  llvm.cond_br %again, ^bb2, ^bb3
^bb2:
  llvm.br ^bb1
^bb3:
  llvm.return
^bb4:
  llvm.br ^bb3
}

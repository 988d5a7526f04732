#!/usr/bin/env bash
# same_ir.sh PROGRAMS FLAGS...: compares our LLVM IR with stock flang's, for some of the programs.
set -euo pipefail
programs=$1
shift
flags=(-fopenmp -fopenmp-version=52 -fopenmp-targets=x86_64-pc-linux-gnu --offload-host-only -S -emit-llvm -w "$@")
names=(maps/attach_passed_object maps/unused_allocatable)
# With -g, stock flang lists the several modules that this one uses in another order on each run.
[[ $* == *-g ]] || names+=(own/device_runtime)
for name in "${names[@]}"; do
  flang "${flags[@]}" "$programs/$name.f90" -o stock.ll
  offload-flang "${flags[@]}" --offload-passes=none --offload-no-delayed-privatization "$programs/$name.f90" -o ours.ll
  diff stock.ll ours.ll
done
source=$programs/reports/firstprivate_allocatable.f90
flang "${flags[@]}" -mmlir --enable-delayed-privatization-staging "$source" -o stock.ll
offload-flang "${flags[@]}" --offload-passes=none "$source" -o ours.ll
diff stock.ll ours.ll
grep -q __tgt_target_kernel ours.ll

#!/usr/bin/env bash
# Runs both tools with the same arguments, and compares all that they print.
set -euo pipefail
mlir-opt "$@" >theirs.out 2>theirs.err
offload-opt "$@" >ours.out 2>ours.err
test -s ours.out
cmp theirs.out ours.out
diff theirs.err ours.err

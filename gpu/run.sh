#!/usr/bin/env bash
# Runs each program in bin/ on the GPU, with the settings in env/. A program passes if it prints PASS.
set -u
here=$(cd "$(dirname "$0")" && pwd)

# libomptarget opens libcuda.so, and a driver may install only libcuda.so.1.
links=$(mktemp -d)
trap 'rm -rf "$links"' EXIT
driver=$(PATH=$PATH:/sbin ldconfig -p | awk '$1 == "libcuda.so.1" && /x86-64/ { print $NF; exit }')
if [[ -z $driver ]]; then
  echo "error: NVIDIA's driver, libcuda.so.1, is not installed" >&2
  exit 2
fi
ln -s "$driver" "$links/libcuda.so"
export LD_LIBRARY_PATH=$here/lib:$links${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} OMP_TARGET_OFFLOAD=MANDATORY

passed=0 failed=0
for program in "$here"/bin/*; do
  name=${program##*/}
  mapfile -t settings <"$here/env/$name"
  if output=$(env "${settings[@]}" timeout 120 "$program" 2>&1) && [[ $output == *PASS* ]]; then
    echo "ok   $name"
    passed=$((passed + 1))
  else
    printf 'FAIL %s\n%s\n' "$name" "$(tail -n 5 <<<"$output")"
    failed=$((failed + 1))
  fi
done
echo "$passed passed, $failed failed"
((failed == 0))

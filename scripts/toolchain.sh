# shellcheck shell=bash
# Sourced by the other scripts. It moves to the checkout, finds LLVM, and defines `need`.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

version=22
if [[ -z ${MLIR_SYS_220_PREFIX:-} ]]; then
  MLIR_SYS_220_PREFIX=/usr/lib/llvm-$version
  for config in "llvm-config-$version" llvm-config; do
    if [[ $("$config" --version 2>/dev/null) == "$version".* ]]; then
      MLIR_SYS_220_PREFIX=$("$config" --prefix)
      break
    fi
  done
fi
export MLIR_SYS_220_PREFIX TABLEGEN_220_PREFIX=${TABLEGEN_220_PREFIX:-$MLIR_SYS_220_PREFIX}
llvm=$MLIR_SYS_220_PREFIX
# shellcheck disable=SC2034 # The scripts that source this file use it.
built=${CARGO_TARGET_DIR:-$PWD/target}/release

# For each purpose, Debian's packages, each with a command or a file pattern that shows it is there.
declare -A needs=(
  [build]="g++ c++
    clang-$version $llvm/bin/clang
    llvm-$version-dev $llvm/lib/libLLVMCore.a
    libmlir-$version-dev $llvm/lib/libMLIRIR.a
    libpolly-$version-dev $llvm/lib/libPolly.a
    libclang-$version-dev $llvm/lib/libclang.so
    libclang-common-$version-dev $llvm/lib/clang/$version/include/stddef.h
    zlib1g-dev /usr/include/zlib.h
    libzstd-dev /usr/include/zstd.h"
  [compile]="flang-$version $llvm/bin/flang
    clang-tools-$version $llvm/bin/clang-linker-wrapper
    llvm-$version $llvm/bin/llvm-link
    lld-$version $llvm/bin/ld.lld
    libomp-$version-dev $llvm/lib/libomp.so
    liboffload-$version-dev $llvm/lib/libomptarget.so"
  [test]="mlir-$version-tools $llvm/bin/mlir-opt
    llvm-$version-tools $llvm/bin/FileCheck
    libclang-rt-$version-dev $llvm/lib/clang/$version/lib/*/libclang_rt.asan*.so
    python3 python3
    cmake cmake
    make make
    ninja-build ninja
    autoconf autoconf
    automake automake
    libtool libtoolize
    python3-venv /usr/lib/python3*/ensurepip
    openmpi-bin mpirun.openmpi
    libopenmpi-dev /usr/lib/*/libmpi_mpifh.so
    mpich mpirun.mpich
    libmpich-dev /usr/lib/*/libmpichfort.so
    gdb gdb"
  [bench]="mlir-$version-tools $llvm/bin/mlir-opt
    python3 python3
    time /usr/bin/time"
  [gpu]="python3 python3
    python3-pip pip3"
  [package]="xz-utils xz"
  [lint]="shellcheck shellcheck
    clang-format-$version $llvm/bin/clang-format
    python3-venv /usr/lib/python3*/ensurepip"
)

# Installs what is missing for the purposes given, or says what to install.
need() {
  local purpose package sign missing=() as_root=()
  if ! command -v cargo >/dev/null; then
    echo "error: cargo is not on PATH; install Rust 1.88 or later" >&2
    exit 1
  fi
  for purpose in "$@"; do
    while read -r package sign; do
      command -v "$sign" >/dev/null || compgen -G "$sign" >/dev/null || missing+=("$package")
    done <<<"${needs[$purpose]}"
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "error: there is no apt here. Install your system's equivalents of: ${missing[*]}" >&2
    echo "If LLVM $version with MLIR and flang is not in $llvm, set MLIR_SYS_220_PREFIX to its folder." >&2
    exit 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  update_apt
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Fetches what this machine lacks to link for the vendors given, such as nvidia,amd. offload-flang must be built.
fetch_gpu_tools() {
  need gpu
  # apt may have no lists yet, or old ones.
  "$built/offload-flang" --offload-fetch="$1" || { update_apt && "$built/offload-flang" --offload-fetch="$1"; }
}

# Installs the build systems whose Debian packages are too old for the tests, where test/mlir/lit.cfg.py looks.
fetch_build_systems() {
  local folder
  folder=$(dirname "$built")/build-systems
  [[ -x $folder/bin/meson ]] || { python3 -m venv "$folder" && "$folder/bin/pip" install -q fpm==0.12.0 meson==1.13.1; }
}

update_apt() {
  if ((EUID == 0)); then apt-get update -qq; else sudo apt-get update -qq; fi
}

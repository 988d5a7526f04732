"""Fetch NVIDIA's assembler and linker, and build a device runtime for sm_90."""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LLVM = Path(os.environ["MLIR_SYS_220_PREFIX"]) / "bin"
ARCH, PTX = "sm_90", "+ptx80"
COMPILER_WHEEL = "nvidia-cuda-nvcc==13.0.*"
RUNTIME_PACKAGE = "libomp-19-dev"
# What kernels call, and what libomptarget looks for in an image.
EXPORTED = "__kmpc_*,omp_*,__omp_rtl_device_*"


@dataclass
class Tools:
    folder: Path
    """It holds ptxas and nvlink."""
    runtime: Path


def prepare(cache: Path) -> Tools:
    cache.mkdir(parents=True, exist_ok=True)
    tools = Tools(cache / "nvcc/nvidia/cu13/bin", cache / "runtime.cubin")
    if not (tools.folder / "nvlink").exists():
        environment = cache / "venv"
        run(sys.executable, "-m", "venv", environment)
        run(environment / "bin/pip", "install", "-q", "--no-deps", "--target", cache / "nvcc", COMPILER_WHEEL)
    newest_source = max(source.stat().st_mtime for source in (HERE / "adapter.c", Path(__file__)))
    if not tools.runtime.exists() or tools.runtime.stat().st_mtime < newest_source:
        with tempfile.TemporaryDirectory() as scratch:
            build_runtime(tools, Path(scratch))
    return tools


def build_runtime(tools: Tools, scratch: Path) -> None:
    # The package is unpacked and not installed, as it would replace the host's libomp.
    run("apt-get", "download", "-qq", RUNTIME_PACKAGE, folder=scratch)
    run("dpkg", "-x", next(scratch.glob("*.deb")), scratch)
    text = run(LLVM / "llvm-dis", next(scratch.rglob(f"libomptarget-nvptx-{ARCH}.bc")), "-o", "-")
    text = re.sub(r"@__kmpc_(\w*static_loop_[48]u)\b", r"@old_\1", text).replace("+ptx63", PTX)
    # LLVM 19 has no critical sections for this GPU, and names a function that it does not define.
    (scratch / "old.ll").write_text(re.sub(r"@__kmpc_(\w*critical)\b", r"@old_\1", text))

    target = ["--target=nvptx64-nvidia-cuda", f"-march={ARCH}", f"--cuda-feature={PTX}", "-nogpulib", "-ffreestanding"]
    run(LLVM / "clang", *target, "-O2", "-emit-llvm", "-c", HERE / "adapter.c", "-o", "adapter.bc", folder=scratch)
    run(LLVM / "llvm-link", "old.ll", "adapter.bc", "-o", "whole.bc", folder=scratch)
    passes = ["-passes=internalize,default<O2>", f"-internalize-public-api-list={EXPORTED}", "-openmp-opt-disable"]
    run(LLVM / "opt", *passes, "whole.bc", "-o", "runtime.bc", folder=scratch)
    run(LLVM / "llc", f"-mcpu={ARCH}", f"-mattr={PTX}", "runtime.bc", "-o", "runtime.ptx", folder=scratch)
    run(tools.folder / "ptxas", "-m64", "-O2", "--gpu-name", ARCH, "-c", scratch / "runtime.ptx", "-o", tools.runtime)


def run(*command: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"error: {command[0]} failed:\n{done.stderr}")
    return done.stdout

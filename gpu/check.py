"""Build programs into sm_90 executables, with offload-flang and with stock flang.

It prints which link, and the registers and stack of each kernel. Where there is a GPU, it runs ours.
"""

import argparse
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from build import STAGING, Build, build, directive
from pack import pack
from tools import HERE, LLVM, Tools, prepare

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parent / "target")).resolve()
CONFORMANCE = [
    HERE.parent / "test/programs" / name for name in ("lifetime", "maps", "reports", "everyday", "launches", "mends")
]


@dataclass
class Result:
    name: str
    ours: Build
    stock: Build

    def needs_more_stack(self) -> bool:
        return any(
            name in self.stock.kernels and own.stack > self.stock.kernels[name].stack
            for name, own in self.ours.kernels.items()
        )


def compare(tools: Tools, source: Path, programs: Path) -> Result:
    name = f"{source.parent.name}.{source.stem}"
    executable, discarded = programs / "bin" / name, programs / f"{name}.stock"
    ours = build([TARGET / "release/offload-flang", *directive(source, "product-flags")], tools, source, executable)
    stock = build([LLVM / "flang", *STAGING], tools, source, discarded)
    discarded.unlink(missing_ok=True)

    modes = directive(source, "modes")
    passes_on_device = (not modes or "device" in modes) and not directive(source, "aborts")
    if not ours.failure and passes_on_device:
        (programs / "env" / name).write_text("".join(f"{setting}\n" for setting in directive(source, "env")))
    else:
        executable.unlink(missing_ok=True)
    return Result(name, ours, stock)


def show(result: Result) -> None:
    print(f"{result.name}: {result.ours.failure or 'links'} (stock: {result.stock.failure or 'links'})", flush=True)
    for name, own in result.ours.kernels.items():
        stock = result.stock.kernels.get(name)
        beside = f" (stock: {stock.registers}, {stock.stack})" if stock else ""
        print(f"    {name}: {own.registers} registers, {own.stack} bytes of stack{beside}")


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    return "GPU" in subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/gpu-check", description=__doc__)
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        help="programs or folders; by default the conformance programs and the launch benchmarks",
    )
    parser.add_argument(
        "--pack", type=Path, metavar="FILE", help="write a .tar.xz that runs where there is only NVIDIA's driver"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help="fail if a program does not link, or a kernel needs more stack than stock's",
    )
    options = parser.parse_args()
    paths = options.paths or [
        *CONFORMANCE,
        *sorted((HERE.parent / "bench").glob("launch_*.f90")),
        HERE.parent / "bench/resident.f90",
    ]
    for path in paths:
        if not path.exists():
            parser.error(f"there is no {path}")
    sources = [
        source.resolve() for path in paths for source in (sorted(path.glob("*.f90")) if path.is_dir() else [path])
    ]

    tools, programs = prepare(TARGET / "gpu"), TARGET / "gpu/programs"
    shutil.rmtree(programs, ignore_errors=True)
    for folder in ("bin", "env"):
        (programs / folder).mkdir(parents=True)
    shutil.copy(HERE / "run.sh", programs)
    results = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for result in pool.map(lambda source: compare(tools, source, programs), sources):
            show(result)
            results.append(result)
    ours, stock = sum(not one.ours.failure for one in results), sum(not one.stock.failure for one in results)
    print(f"{ours} of {len(results)} link (stock: {stock})", flush=True)

    has_failed = any(one.ours.failure and not one.stock.failure for one in results)
    if options.strict:
        has_failed |= any(one.ours.failure or not one.ours.kernels or one.needs_more_stack() for one in results)
    if options.pack:
        print(f"{options.pack} has {pack(programs, options.pack):,} bytes; unpack it, and run gpu-check/run.sh")
    if has_gpu():
        has_failed |= subprocess.run([programs / "run.sh"], check=False).returncode != 0
    else:
        print("There is no GPU here, so nothing has run.")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())

"""Measure offload-opt and offload-flang beside their peers, and print the ratios.

Each pair of commands runs in turn, several times, and the medians are compared.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from chart import Row, draw
from gpu_code import gpu_code
from make_module import LLVM, STAGING, make
from make_source import make_loop, make_source, make_wide

HERE = Path(__file__).resolve().parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parent / "target")).resolve() / "release"
OPT, OURS, FLANG = BUILT / "offload-opt", BUILT / "offload-flang", LLVM / "bin/flang"
CPU_DEVICE = ["-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"]
OFFLOAD = ["-O2", *CPU_DEVICE]
TO_FILE = ["--allow-unregistered-dialect", "-o", "out.mlir"]

Command = Sequence[str | Path]


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: Command) -> Run:
    # GNU time is small, so the peak that it reports is the command's and not ours.
    start = time.perf_counter()
    done = subprocess.run(["time", "-f%M", "-opeak", *command], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return Run(seconds, int(Path("peak").read_text()) / 1000, done.stdout + done.stderr)


class Race:
    def __init__(self, ours: Command, peer: Command, rounds: int) -> None:
        self.sides = list(zip(*[(run(ours), run(peer)) for _ in range(rounds)]))

    def row(self, work: str, bar: float, figure: Callable[[Run], float] = lambda one: one.seconds) -> Row:
        ours, peer = (statistics.median(map(figure, side)) for side in self.sides)
        return Row(work, ours, peer, "MB" if figure is memory else "s", bar)


def memory(one: Run) -> float:
    return one.megabytes


def pass_time(one: Run) -> float:
    line = next(line for line in one.output.splitlines() if "prepare" in line.lower())
    return float(re.findall(r"([\d.]+) \(", line)[-1])


def module(count: int, one_function: bool = False) -> Path:
    path = Path(f"{count}-{one_function}.mlir")
    if not path.exists():
        path.write_text(make(count, one_function))
    return path


def privatization() -> Iterator[Row]:
    def race(count: int, rounds: int) -> Race:
        # With --verify-each, the time of each side's pass includes one verification.
        flags: Command = [
            "--omp-offload-privatization-prepare",
            "--verify-each",
            "--mlir-timing",
            *TO_FILE,
            module(count),
        ]
        return Race([OPT, *flags], [LLVM / "bin/mlir-opt", *flags], rounds)

    yield race(1, 31).row("privatization, 1 target", 0.5)
    medium = race(1000, 3)
    yield medium.row("privatization, 1,000 targets", 0.9)
    yield medium.row("privatization, 1,000 targets, memory", 1, memory)
    large = race(4000, 3)
    yield large.row("privatization, 4,000 targets", 0.8)
    yield large.row("privatization, 4,000 targets, the pass alone", 0.5, pass_time)


def scaling() -> Iterator[Row]:
    command: Command = [OPT, "--offload-pipeline", "--omp-overlap-transfers", "--omp-check-lifetimes", *TO_FILE]
    for shape, one_function in (("a function each", False), ("one function", True)):
        race = Race([*command, module(4000, one_function)], [*command, module(400, one_function)], 3)
        yield race.row(f"all passes, 4,000 against 400 targets, {shape}", 12)
        yield race.row(f"all passes, 4,000 against 400 targets, {shape}, memory", 12, memory)
    skip: Command = [OPT, "--omp-skip-unused-maps", *TO_FILE]
    race = Race([*skip, many_maps(20_000)], [*skip, many_maps(2_000)], 3)
    yield race.row("skipping, 20,000 against 2,000 maps on one target", 12)


def many_maps(count: int) -> Path:
    """One target with so many maps, of which the kernel uses every other."""
    numbers, pointer = range(count), "!llvm.ptr"
    lines = ["llvm.func @launch(%one: i64) {"]
    for n in numbers:
        lines.append(f"%v{n} = llvm.alloca %one x i64 : (i64) -> {pointer}")
        lines.append(
            f"%m{n} = omp.map.info var_ptr(%v{n} : {pointer}, i64) map_clauses(to) capture(ByRef) -> {pointer}"
        )
    entries = ", ".join(f"%m{n} -> %a{n}" for n in numbers)
    lines.append(f"omp.target map_entries({entries} : {', '.join([pointer] * count)}) {{")
    lines += [f"%x{n} = llvm.load %a{n} : {pointer} -> i64" for n in numbers[::2]]
    path = Path(f"{count}-maps.mlir")
    path.write_text("\n".join([*lines, "omp.terminator", "}", "llvm.return", "}"]))
    return path


def launches() -> Iterator[Row]:
    for name, bar, rounds in (("launch_large", 0.33, 9), ("launch_small", 0.55, 31), ("resident", 1, 9)):
        build_both(name)
        yield Race(["./ours"], ["./stock"], rounds).row(f"{name}.f90, run time", bar)
    ours, stock = (len(copies(program)) for program in ("./ours", "./stock"))
    yield Row("resident.f90, copies", ours, stock, "copies", 100 / stock)


def traffic() -> Iterator[Row]:
    for name in ("heat", "cg"):
        build_both(name)
        ours, stock = (sum(copies(program)) / 1e6 for program in ("./ours", "./stock"))
        yield Row(f"{name}.f90, data moved", ours, stock, "MB", 0.02)
        yield Race(["./ours"], ["./stock"], 9).row(f"{name}.f90, run time", 1)


def keeping() -> Iterator[Row]:
    for name in ("touched", "patches"):
        build_both(name)
        yield Race(["./ours"], ["./stock"], 9).row(f"{name}.f90, run time", 1.1)
    Path("wide.f90").write_text(make_wide(120))
    build_both("wide", Path())
    yield Race(["./ours"], ["./stock"], 9).row("a kernel on 120 small arrays, run time", 1.1)
    for compiler, name in ((OURS, "ours"), (FLANG, "stock")):
        run([compiler, *OFFLOAD, HERE / "host_loops.f90", "-o", name])
    yield Race(["./ours"], ["./stock"], 21).row("host_loops.f90, run time", 1.02)


def device() -> Iterator[Row]:
    for name in ("triad", "stencil"):
        run([OURS, *OFFLOAD, HERE / f"{name}.f90", "-o", "ours"])
        run([FLANG, "-O2", "-fopenmp", HERE / f"{name}.f90", "-o", "host"])
        race = Race(["./ours"], ["env", "OMP_TARGET_OFFLOAD=DISABLED", "./host"], 9)
        yield race.row(f"{name}.f90, on the CPU device against the host's OpenMP", 1.2, own_seconds)


def watching() -> Iterator[Row]:
    for name, option, bar, rounds in (("cg", "--offload-profile", 1.1, 31), ("stencil", "--offload-sanitize", 10, 3)):
        run([OURS, *OFFLOAD, option, HERE / f"{name}.f90", "-o", "watched"])
        run([OURS, *OFFLOAD, HERE / f"{name}.f90", "-o", "plain"])
        yield Race(["./watched"], ["./plain"], rounds).row(f"{name}.f90, with {option} against without", bar)


def own_seconds(one: Run) -> float:
    return float(re.findall(r"seconds +([\d.]+)", one.output)[0])


def build_both(name: str, folder: Path = HERE) -> None:
    # Stock flang cannot link a kernel for the CPU device without a device runtime, so it gets ours.
    run(["cc", "-O2", "-fPIC", "-w", "-c", HERE.parent / "runtime/cpu_device.c"])
    run([OURS, *OFFLOAD, folder / f"{name}.f90", "-o", "ours"])
    run([FLANG, *OFFLOAD, *STAGING, "-Xoffload-linker", "cpu_device.o", folder / f"{name}.f90", "-o", "stock"])


def copies(program: str) -> list[int]:
    """The bytes of each copy that a run makes."""
    log = run(["env", "LIBOMPTARGET_INFO=32", program]).output
    return [int(size) for size in re.findall(r"Copying data from.*?Size=(\d+)", log)]


def compiles() -> Iterator[Row]:
    plain: Command = ["-O2", "-c", HERE / "plain.f90"]
    yield Race([OURS, *plain], [FLANG, *plain], 41).row("offload-flang -O2 -c, no OpenMP", 1.05)
    offload: Command = [*OFFLOAD, "-c", HERE / "launch_small.f90"]
    yield Race([OURS, *offload], [FLANG, *STAGING, *offload], 15).row("offload-flang -O2 -c, with offloading", 1.3)
    Path("solver.f90").write_text(make_source(150))
    large: Command = ["-g", *CPU_DEVICE, "-c", "solver.f90"]
    yield Race([OURS, *large], [FLANG, *large], 5).row("offload-flang -g -c, 150 routines and one target", 1.15)
    Path("loop.f90").write_text(make_loop(100))
    loop: Command = [*OFFLOAD, "-c", "loop.f90"]
    yield Race([OURS, *loop], [FLANG, *loop], 5).row("offload-flang -O2 -c, a time loop of 100 kernels", 1.3)


def overlap() -> Iterator[Row]:
    def clock(one: Run) -> float:
        return float(one.output)

    run([OURS, *OFFLOAD, HERE / "overlap.f90", "-o", "whole"])
    run([OURS, *OFFLOAD, "--offload-overlap", HERE / "overlap.f90", "-o", "split"])
    trial = 200_000_000
    sizing = Race(["./whole", str(trial)], ["./whole", "0"], 5).row("", 1, clock)
    steps = str(round(trial * sizing.peer / (sizing.ours - sizing.peer)))
    yield Race(["./split", steps], ["./whole", steps], 9).row(
        "a copy beside equal host work, with overlap", 1 / 1.4, clock
    )


def main() -> None:
    groups = {
        group.__name__: group
        for group in (privatization, scaling, launches, traffic, keeping, device, gpu_code, watching, compiles, overlap)
    }
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", choices=groups, help="run one group, and leave the chart as it is")
    only = parser.parse_args().only
    os.environ["OMP_TARGET_OFFLOAD"] = "MANDATORY"
    print("| Work | Ours | Peer | Ratio | Limit |\n| --- | --- | --- | --- | --- |")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for row in (row for name, group in groups.items() if only in (None, name) for row in group()):
            figures = " | ".join(f"{figure:.4g} {row.unit}" for figure in (row.ours, row.peer))
            verdict = "" if row.ratio <= row.bar else " (missed)"
            ratio = f"{row.ratio:.2f}" if row.ratio >= 0.1 else f"{row.ratio:.2g}"
            print(f"| {row.work} | {figures} | {ratio} | {row.bar:.3g}{verdict} |", flush=True)
            rows.append(row)
    if not only:
        (HERE.parent / "docs/benchmarks.svg").write_text(draw(rows))


if __name__ == "__main__":
    main()

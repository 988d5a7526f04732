"""Build one Fortran program for the GPU, and read what the linker says of it."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tools import ARCH, PTX, Tools

STAGING = ["-mmlir", "--enable-delayed-privatization-staging"]


@dataclass
class Usage:
    registers: int
    stack: int


@dataclass
class Build:
    failure: str = ""
    """Why it does not link. Empty if it does."""
    kernels: dict[str, Usage] = field(default_factory=dict)
    """By procedure and line."""


def directive(source: Path, name: str) -> list[str]:
    """The words of a program's `! name:` line."""
    found = re.search(rf"^! {name}:(.*)", source.read_text(), re.MULTILINE)
    return found[1].split() if found else []


def build(compiler: list[str | Path], tools: Tools, source: Path, executable: Path) -> Build:
    flags = ["-O2", "-fopenmp", f"--offload-arch={ARCH}", "-nogpulib", "-Xflang", "-target-feature", "-Xflang", PTX]
    linking = ["-Xoffload-linker", str(tools.runtime), "-Xoffload-linker", "--verbose"]
    environment = {**os.environ, "PATH": f"{tools.folder}{os.pathsep}{os.environ['PATH']}"}
    command = [*compiler, *flags, *directive(source, "flags"), source, *linking, "-o", executable]
    with tempfile.TemporaryDirectory() as modules:
        done = subprocess.run(command, cwd=modules, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        return Build(failure=cause(done.stderr))
    usages = re.findall(
        r"for '__omp_offloading_[0-9a-f]+_[0-9a-f]+_(\S+)':\n.*used (\d+) registers.* (\d+) stack", done.stderr
    )
    return Build(kernels={name: Usage(int(registers), int(stack)) for name, registers, stack in usages})


def cause(messages: str) -> str:
    missing = sorted(set(re.findall(r"Undefined reference to '(\S+)'", messages)))
    if missing:
        return "needs " + ", ".join(missing)
    errors = [line for line in messages.splitlines() if re.search("error|fatal", line, re.IGNORECASE)]
    return errors[0][:160] if errors else "the compiler failed, and gave no reason"

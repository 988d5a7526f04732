#!/usr/bin/env python3
"""Print an LLVM-dialect module of many deferred targets, as flang emits them.

One subroutine is compiled without `nowait`, so that flang's own preparation pass leaves
it alone. The clause is then put back and the subroutine is repeated.
"""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

LLVM = Path(os.environ.get("MLIR_SYS_220_PREFIX", "/usr/lib/llvm-22"))
STAGING = ["-mmlir", "--enable-delayed-privatization-staging"]
SOURCE = """
subroutine kernelzero(total, n)
  integer :: n
  real(8) :: total
  real(8), allocatable :: weights(:)
  real(8) :: table(16)
  allocate(weights(n))
  weights = 1
  table = 2
  !$omp target firstprivate(weights, table) map(tofrom: total)
  total = weights(1) + table(1)
  !$omp end target
end subroutine
"""


def make(count: int, one_function: bool = False) -> str:
    """Return a module of `count` targets, in a function each or all in one."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.f90").write_text(SOURCE)
        flags = ["-fc1", "-fopenmp", "--offload-targets=x86_64-pc-linux-gnu", *STAGING, "-emit-llvm", "-save-temps=cwd"]
        subprocess.run([str(LLVM / "bin/flang"), *flags, "one.f90"], cwd=folder, check=True)
        module = Path(folder, "one-llvmir.mlir").read_text().replace("omp.target ", "omp.target nowait ")
    head, *operations = re.split(r"(?m)^(?=  (?:llvm|omp)\.)", module.rstrip().removesuffix("}"))
    repeated = [op for op in operations if "kernelzero" in op.splitlines()[0]]
    parts = [head, *(op for op in operations if op not in repeated)]
    if one_function:
        function = next(op for op in repeated if op.startswith("  llvm.func"))
        repeated.remove(function)
        parts.append(chained(function, count))
    parts += ["".join(repeated).replace("kernelzero", f"kernel{index}") for index in range(count)]
    return "".join(parts) + "}\n"


def chained(function: str, count: int) -> str:
    """Return the function with its body repeated, each copy branching to the next."""
    header, *body, footer = function.splitlines(keepends=True)
    template = re.sub(r"(%|\^bb)(\d+)", r"\1kernelzero_\2", "".join(body))
    copies = (
        template.replace("kernelzero", f"kernel{index}").replace("llvm.return", f"llvm.br ^next{index}\n^next{index}:")
        for index in range(count)
    )
    return header + "".join(copies) + "    llvm.return\n" + footer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="the number of targets")
    parser.add_argument("--one-function", action="store_true", help="put them all in one function")
    arguments = parser.parse_args()
    print(make(arguments.count, arguments.one_function), end="")

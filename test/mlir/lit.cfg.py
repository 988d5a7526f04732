"""Configures lit for the tests in this folder. main.rs passes the parameters."""

import os
from pathlib import Path

import lit.formats

suite = globals()["config"]
parameters = globals()["lit_config"].params
llvm = Path(parameters["llvm"])

suite.name = "offload-opt"
suite.suffixes = [".mlir", ".f90", ".F90", ".test"]
suite.excludes = ["Inputs"]
suite.test_format = lit.formats.ShTest(execute_external=False)
suite.test_source_root = str(Path(__file__).parent)
suite.test_exec_root = parameters["scratch"]
suite.environment["PATH"] = os.pathsep.join([parameters["commands"], str(llvm / "bin"), os.environ["PATH"]])
suite.environment["OMP_TARGET_OFFLOAD"] = "MANDATORY"
suite.environment["OFFLOAD_KEEP_CHECK"] = "1"
if "XDG_CACHE_HOME" in os.environ:
    suite.environment["XDG_CACHE_HOME"] = os.environ["XDG_CACHE_HOME"]
suite.substitutions += [
    ("%gpu", "-fopenmp --offload-arch=sm_90"),
    ("%cpu", "-fopenmp -fopenmp-targets=x86_64-pc-linux-gnu"),
    ("%{tools}", str(Path(parameters["commands"]).parent / "build-systems" / "bin")),
    ("%root", str(Path(__file__).parents[2])),
    ("%exits", f"bash {Path(__file__).parent}/Inputs/exits.sh"),
]

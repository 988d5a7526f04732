//! Compiles what `offload-flang` links into programs: the runtimes, a GPU's library of Fortran, and the simulated GPU.

use std::{env, fs::File, path::PathBuf, process::Command};

const RUNTIMES: &[&str] = &[
    "cpu_device",
    "cpu_types",
    "deferred",
    "gpu/console_host",
    "launches",
    "tools/profile",
    "tools/sanitize",
    "tools/sanitize_device",
    "tools/watch",
];

fn main() {
    println!("cargo:rerun-if-changed=runtime");
    println!("cargo:rerun-if-changed=simulator/src");
    run_all(["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa"].map(fortran_library));
    run_all([list_fortran_library()]);
    if env::var_os("CARGO_FEATURE_COMMANDS").is_none() {
        return;
    }
    // Relocating LLVM would take longer than all else that offload-flang does before it runs flang.
    println!("cargo:rustc-link-arg-bins=-no-pie");
    run_all(RUNTIMES.iter().map(|path| runtime(path)).chain([simulator()]));
    let mut loader = runtime("gpu/simulate");
    loader.arg(format!("-DSIMULATOR={:?}", output("libcuda.so")));
    run_all([loader]);
}

fn run_all(commands: impl IntoIterator<Item = Command>) {
    let started: Vec<_> = commands.into_iter().map(|mut command| (command.spawn(), command)).collect();
    for (child, command) in started {
        let status = child.and_then(|mut child| child.wait()).expect("the compiler should run");
        assert!(status.success(), "{command:?} failed");
    }
}

fn runtime(path: &str) -> Command {
    let mut build = cc::Build::new();
    let mut command = build.opt_level(2).debug(false).pic(true).warnings_into_errors(true).get_compiler().to_command();
    let name = path.rsplit('/').next().unwrap_or(path);
    command.args(["-c", &format!("runtime/{path}.c"), "-o"]).arg(output(&format!("{name}.o")));
    command
}

/// Bitcode that serves every GPU of a vendor. It must be made by the clang of flang's LLVM.
fn fortran_library(triple: &str) -> Command {
    let architecture = triple.split('-').next().unwrap_or(triple);
    let mut clang = Command::new(variable("DEP_OFFLOAD_NATIVE_PROGRAMS").join("clang"));
    clang.arg(format!("--target={triple}"));
    clang.args(if architecture == "amdgcn" { &["-Xclang", "-mcode-object-version=none"][..] } else { &["-march="] });
    clang.args(["-std=c++20", "-O2", "-nogpulib", "-nostdlibinc", "-fno-exceptions", "-fno-rtti", "-fwrapv"]);
    clang.args(["-fno-strict-aliasing", "-ffp-contract=off", "-fno-convergent-functions", "-fomit-frame-pointer"]);
    // Inlining and unrolling pay only once a kernel's descriptors are known.
    let later = ["-inline-threshold=0", "-inlinehint-threshold=0", "-unroll-runtime=0", "-unroll-allow-partial=0"];
    clang.args(later.into_iter().flat_map(|option| ["-mllvm", option]));
    clang.args(["-Wall", "-Wextra", "-Werror", "-emit-llvm", "-c", "runtime/gpu/fortran.cpp", "-o"]);
    clang.arg(output(&format!("fortran-{architecture}.bc")));
    clang
}

fn list_fortran_library() -> Command {
    let mut nm = Command::new(variable("DEP_OFFLOAD_NATIVE_PROGRAMS").join("llvm-nm"));
    nm.args(["--defined-only", "--extern-only", "--no-weak", "--just-symbol-name"]).arg(output("fortran-nvptx64.bc"));
    nm.stdout(File::create(output("fortran.txt")).expect("the build folder should take a file"));
    nm
}

/// Cargo cannot yet give a build script the library of another package.
fn simulator() -> Command {
    let mut command = Command::new(variable("RUSTC"));
    command.args([
        "--edition=2024",
        "--crate-type=cdylib",
        "--crate-name=cuda",
        "-O",
        "-Cpanic=abort",
        "-Cstrip=symbols",
    ]);
    command.args(["-Clink-arg=-Wl,-soname,libcuda.so", "simulator/src/lib.rs", "-o"]).arg(output("libcuda.so"));
    command
}

fn output(name: &str) -> PathBuf {
    variable("OUT_DIR").join(name)
}

fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}")).into()
}

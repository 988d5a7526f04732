//! Holds a GPU's library of Fortran's runtime against the host's. One program for each kind runs the same routine on
//! the simulator and on the host, with random shapes, strides and values. `OFFLOAD_SEED` chooses another seed.

mod cases;
mod program;

use cases::{KINDS, Kind};
use libtest_mimic::{Arguments, Failed, Trial};
use std::{env, fs, path::Path, process::Command};

const FUNCTIONS: &str = include_str!(concat!(env!("OUT_DIR"), "/fortran.txt"));

/// How the names start of the functions that no case can call, or that give no value. `test/mlir/gpu/output.F90` and
/// the programs of `test/programs/` run them, but for the last two, which only `-fdefault-integer-8` calls.
const WITHOUT_CASE: &str = "Abort Exit ReportFatalUserError Stop io take_array free_arrays AssignTemporary \
    InitializeClone DestroyWithoutFinalization apply_mold Exponent4_8 Exponent8_8";

fn main() {
    let seed = env::var("OFFLOAD_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut trials = vec![Trial::test("each function has a case", each_function_has_a_case)];
    for (kind, number) in KINDS.iter().zip(0..) {
        trials.push(Trial::test(format!("{} agrees", kind.name), move || agrees(kind, 100 * seed + number)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn succeed(command: &mut Command) -> Result<String, Failed> {
    let output = command.output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(text) } else { Err(format!("{command:?}: {}\n{text}", output.status).into()) }
}

/// At `-O0` flang expands no intrinsic, so both sides call their runtimes.
fn compiler(folder: &Path, architecture: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offload-flang"));
    command.args(["-O0", "-w", "-fopenmp", &format!("--offload-arch={architecture}")]).current_dir(folder);
    command
}

fn agrees(kind: &Kind, seed: u64) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("cases.f90"), program::results(kind) + &program::source(kind))?;
    fs::write(folder.join("inputs"), program::inputs(&mut fastrand::Rng::with_seed(seed), kind))?;
    // LLVM's optimiser of OpenMP would take longer than all the rest, on so large a kernel.
    let linker = ["-Xoffload-linker", "--plugin-opt=-openmp-opt-disable"];
    succeed(compiler(folder, "sm_90").args(["--offload-simulate", "cases.f90"]).args(linker))?;
    let settings = [("OMP_TARGET_OFFLOAD", "MANDATORY"), ("LIBOMPTARGET_HEAP_SIZE", "100000000")];
    let text = succeed(Command::new("timeout").args(["120", "./a.out"]).envs(settings).current_dir(folder))?;
    let numbered: Vec<_> = program::cases(kind).iter().zip(1..).map(|(case, at)| format!("{at}: {case}")).collect();
    if text.trim() == "PASS" { Ok(()) } else { Err(format!("{}\n{text}", numbered.join("\n")).into()) }
}

/// AMD's module calls some functions that NVIDIA's expands.
fn each_function_has_a_case() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let mut modules = String::new();
    for kind in &KINDS {
        fs::write(folder.join("cases.f90"), program::results(kind) + &program::source(kind))?;
        for architecture in ["sm_90"].into_iter().chain(kind.name.starts_with('r').then_some("gfx90a")) {
            let job = folder.join(format!("{}-{architecture}", kind.name));
            fs::create_dir(&job)?;
            succeed(compiler(&job, architecture).args([
                "-save-temps",
                "--offload-device-only",
                "-S",
                "-emit-llvm",
                "../cases.f90",
            ]))?;
            for file in fs::read_dir(&job)? {
                let path = file?.path();
                if path.to_string_lossy().ends_with("device-after.mlir") {
                    modules += &fs::read_to_string(path)?;
                }
            }
        }
    }
    let needs_case = |name: &&str| {
        let name = name.trim_start_matches("_FortranA").trim_start_matches("offload_opt_gpu_");
        !WITHOUT_CASE.split_whitespace().any(|start| name.starts_with(start))
    };
    let lacking: Vec<_> =
        FUNCTIONS.lines().filter(needs_case).filter(|name| !modules.contains(&format!("call @{name}("))).collect();
    if lacking.is_empty() { Ok(()) } else { Err(format!("no case calls {}", lacking.join(" ")).into()) }
}

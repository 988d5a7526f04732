//! Compiles each self-checking Fortran program, and runs it under AddressSanitizer's allocator in
//! three modes:
//!
//! - `device`: offloaded to the CPU device, which has memory of its own;
//! - `fallback`: the same binary, with offloading disabled at run time;
//! - `host`: compiled with no offload target.
//!
//! A fourth mode, `gpu`, runs it as sm_90 code on the simulator. `gpu.rs` says which programs have that.
//!
//! A program must print `PASS`, and leave nothing mapped on the device. Each is built at one of
//! `-O0`, `-O2` and `-g`, which its name decides, or at all three if `OFFLOAD_EVERY_LEVEL` is set.
//! Comment lines adjust this:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `! levels: -O0 -O2` | Always these levels, in place of the one that the name decides. The limits on copies hold at no other. |
//! | `! modes: device host` | Only these modes. |
//! | `! flags: ...`, `! product-flags: ...` | More flags for the compiler. |
//! | `! env: NAME=VALUE ...` | For the run. `LD_PRELOAD=` drops the sanitizer's allocator. |
//! | `! max-bytes-to: N`, `! max-bytes-from: N` | The most bytes that may be copied each way. |
//! | `! max-copies: N` | The most copies, both ways together. |
//! | `! aborts: TEXT` | The run must stop, with this on standard error. |
//! | `! says: TEXT` | The run must pass, with this on standard error. |
//! | `! warns: TEXT` | The compile must give a warning that holds this. |
//! | `! leaves-mapped: WHAT` | The program does not unmap this, so something must be left on the device. |
//! | `! maps-nothing: WHY` | The runtime must make no map entry. Without this line, it must make some. |
//! | `! early: PASS` | It needs this repair straight after lowering, which the dump route lacks. |
//! | `! timeout: SECONDS` | When the run counts as a hang, in place of 60. |
//! | `! fails: KIND: TEXT` | A known fault: a `compile error`, `wrong value`, `crash`, `hang` or `left mapped`, with this in the output. |
//! | `! fails-in: device` | The modes in which it fails, if not all. It must pass in the others. |
//!
//! A C file of the same name is compiled by clang, and linked with the program.
//!
//! A program of several files marks the start of each, as LLVM's `split-file` does. They are
//! compiled one at a time, in order, and then linked. Words after the name say how:
//!
//! | Line | Compiled |
//! | --- | --- |
//! | `!--- grid.f90` | By `offload-flang`. |
//! | `!--- helper.c` | By clang. |
//! | `!--- old.f90 stock` | By stock flang. |
//! | `!--- plain.f90 no-openmp` | By `offload-flang`, without OpenMP. |
//! | `!--- solver.f90 shared` | Into a shared library of its own. |
//! | `!--- main.f90 linked-first` | In its turn, but its object leads the link. |
//!
//! A program with no `warns` line and no `--offload-sanitize` is sound, so the checker must have
//! nothing to say of it.

mod compile;
mod failure;
mod gpu;
mod judge;
mod known_faults;
mod not_simulated;
mod program;
mod run;
mod runtime_log;
#[path = "../support.rs"]
mod support;

use compile::Target;
use libtest_mimic::{Arguments, Failed, Trial};
use program::{Mode, Program};
use std::path::Path;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/programs");
    let programs: Vec<_> =
        support::files_under(&root, &["f90"]).into_iter().map(|path| Program::read(&root, path)).collect();
    let mut trials = Vec::new();
    for program in programs.iter().filter(|program| program.cpu_modes().next().is_some()) {
        for level in program.levels() {
            let program = program.clone();
            trials.push(Trial::test(format!("{} {level}", program.name), move || {
                check(&program, &level, Target::CpuDevice)
            }));
        }
    }
    for program in programs.iter().filter(|program| takes_dump_route(program)).cloned() {
        let name = format!("{} through flang's dump", program.name);
        trials.push(Trial::test(name, move || check(&program, &program.levels()[0], Target::CpuDeviceByDump)));
    }
    trials.extend(gpu::trials(&programs));
    trials.push(Trial::test("faults/ matches docs/known-faults.md", move || known_faults::check(&programs)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A tenth of the programs are also built as for a flang that is linked statically.
fn takes_dump_route(program: &Program) -> bool {
    let is_sound = program.setting("fails").is_none() && program.cpu_modes().any(|mode| mode == Mode::Device);
    is_sound && program.setting("early").is_none() && program.name.bytes().map(usize::from).sum::<usize>() % 10 == 0
}

fn check(program: &Program, level: &str, device: Target) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let (mut offloading, mut host_only) = (None, None);
    let mut complaints = Vec::new();
    for mode in program.cpu_modes() {
        let (built, target, name) = match mode {
            Mode::Host => (&mut host_only, Target::HostOnly, "host"),
            _ => (&mut offloading, device, "offload"),
        };
        let built = built.get_or_insert_with(|| compile::build(program, level, target, &scratch.path().join(name)));
        let outcome = built.clone().and_then(|binary| judge::judge(program, level, &binary, mode, &[]));
        let complaint = match (outcome, program.expected_failure(mode)) {
            (Ok(()), None) => continue,
            (Err(failure), Some(expected)) if failure.is(expected) => continue,
            (Err(failure), None) => failure.to_string(),
            (Err(failure), Some(expected)) => format!("it should fail with `{expected}`, and not with this {failure}"),
            (Ok(()), Some(_)) => "it passes, so strike its fault from docs/known-faults.md, and move it to own/".into(),
        };
        complaints.push(format!("{mode:?}: {complaint}"));
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

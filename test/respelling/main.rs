//! Writes the programs of `test/programs/directives` again as people would, and checks that each still passes.
//!
//! Each is written in free and in fixed form. A seed chooses the letter case, where directives are continued, which of
//! their clauses hide behind macros, and the line ends. `OFFLOAD_SEED` chooses the seed.

#[path = "../support.rs"]
mod support;
mod writer;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{env, fs, path::Path, process::Command};
use writer::{Form, Writer};

fn main() {
    let seed = env::var("OFFLOAD_SEED").map_or(1, |seed| seed.parse().expect("OFFLOAD_SEED should be a number"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/programs/directives");
    let mut seeds = fastrand::Rng::with_seed(seed);
    let mut trials = Vec::new();
    for path in support::files_under(&folder, &["f90"]) {
        for form in [Form::Free, Form::Fixed] {
            let text = Writer::new(form, seeds.fork()).write(&fs::read_to_string(&path).unwrap());
            let name = format!("{} in {form:?} form, seed {seed}", path.file_stem().unwrap().display());
            trials.push(Trial::test(name, move || check(&text, form)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn check(text: &str, form: Form) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let file = if form == Form::Free { "program.F90" } else { "program.F" };
    fs::write(folder.path().join(file), text)?;
    let says = |command: &mut Command, wanted: &str| -> Result<(), Failed> {
        let output = command.current_dir(folder.path()).output()?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if output.status.success() && said.contains(wanted) { Ok(()) } else { Err(format!("{said}\n{text}").into()) }
    };
    let mut compile = Command::new(env!("CARGO_BIN_EXE_offload-flang"));
    compile.arg("--offload-flang").arg(support::llvm().join("bin/flang")).arg("--offload-show-respelling");
    compile.args(["-fopenmp", "-fopenmp-version=52", "-fopenmp-targets=x86_64-pc-linux-gnu", file]);
    says(&mut compile, ": remark: ")?;
    says(Command::new(folder.path().join("a.out")).env("OMP_TARGET_OFFLOAD", "MANDATORY"), "PASS")
}

//! Compiles each self-checking Fortran program, and runs it under AddressSanitizer's allocator in
//! three modes:
//!
//! - `device`: offloaded to the CPU device, which has memory of its own;
//! - `fallback`: the same binary, with offloading disabled at run time;
//! - `host`: compiled with no offload target.
//!
//! A program must print `PASS`. Each is built at one of `-O0`, `-O2` and `-g`, which its name
//! decides, or at all three if `OFFLOAD_EVERY_LEVEL` is set. Comment lines adjust this:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `! levels: -O0 -O2` | Always these levels, in place of the one that the name decides. |
//! | `! modes: device host` | Only these modes. |
//! | `! flags: ...`, `! product-flags: ...` | More flags for the compiler. |
//! | `! env: NAME=VALUE ...` | For the run. `LD_PRELOAD=` drops the sanitizer's allocator. |
//! | `! max-bytes-to: N`, `! max-bytes-from: N` | The most bytes that may be copied each way. |
//! | `! max-copies: N` | The most copies, both ways together. |
//! | `! aborts: TEXT` | The run must stop, with this on standard error. |
//! | `! says: TEXT` | The run must pass, with this on standard error. |
//! | `! warns: TEXT` | The compile must give a warning that holds this. |
//!
//! A C file of the same name is compiled by clang, and linked with the program.
//!
//! A program with no `warns` line and no `--offload-sanitize` is sound, so the checker must have nothing to say of it.

#[path = "../support.rs"]
mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

const CPU_DEVICE: &str = "-fopenmp-targets=x86_64-pc-linux-gnu";
const LEVELS: [&str; 3] = ["-O0", "-O2", "-g"];

/// These libraries keep memory until the process ends.
const RUNTIME_LEAKS: &str = "leak:libomptarget.so\nleak:libLLVM.so\nleak:libomp.so\nleak:libffi.so\nleak:ld-linux\n";

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/programs");
    let mut trials = Vec::new();
    for path in support::files_under(&root, &["f90"]) {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        let program = Program { text: fs::read_to_string(&path).unwrap(), path };
        for level in program.levels(&name) {
            let program = program.clone();
            trials.push(Trial::test(format!("{name} {level}"), move || program.check(&level)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

#[derive(Clone)]
struct Program {
    path: PathBuf,
    text: String,
}

impl Program {
    fn setting(&self, key: &str) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix("! ")?.strip_prefix(key)?.strip_prefix(": "))
    }

    fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        self.setting(key).unwrap_or_default().split_whitespace()
    }

    fn limit(&self, key: &str) -> Option<usize> {
        self.setting(key).map(|number| number.parse().expect("a limit is a number"))
    }

    /// The sum of the name's bytes picks the level, so a new program changes no other's.
    fn levels(&self, name: &str) -> Vec<String> {
        let mut levels: Vec<_> = self.words("levels").collect();
        if env::var_os("OFFLOAD_EVERY_LEVEL").is_some() {
            levels.retain(|level| !LEVELS.contains(level));
            levels.extend(LEVELS);
        } else if levels.is_empty() {
            levels.push(LEVELS[name.bytes().map(usize::from).sum::<usize>() % LEVELS.len()]);
        }
        levels.into_iter().map(String::from).collect()
    }

    fn check(&self, level: &str) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("leaks"), RUNTIME_LEAKS)?;
        for mode in self.setting("modes").unwrap_or("device fallback host").split(' ') {
            let binary = folder.path().join(if mode == "host" { "host" } else { "offload" });
            if !binary.exists() {
                self.compile(&binary, level, mode != "host")?;
            }
            self.run(&binary, mode).map_err(|fault| format!("{mode}: {fault}"))?;
        }
        Ok(())
    }

    fn compile(&self, binary: &Path, level: &str, offload: bool) -> Result<(), String> {
        let warning = self.setting("warns");
        let is_sound = warning.is_none() && !self.words("product-flags").any(|flag| flag == "--offload-sanitize");
        let output = Command::new(env!("CARGO_BIN_EXE_offload-flang"))
            .args(["-fopenmp", "-fopenmp-version=52", level])
            .args(is_sound.then_some("--offload-check=error"))
            .args(offload.then_some(CPU_DEVICE))
            .args(self.compile_c(binary, offload)?)
            .args(self.words("flags").chain(self.words("product-flags")))
            .args([&self.path, Path::new("-o"), binary])
            .current_dir(binary.parent().unwrap())
            .output()
            .unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Err(messages.into());
        }
        if let Some(text) = warning
            && !messages.lines().any(|line| line.contains("warning: ") && line.contains(text))
        {
            return Err(format!("no warning holds `{text}`\n{messages}"));
        }
        Ok(())
    }

    /// The object of the program's C half, if it has one.
    fn compile_c(&self, binary: &Path, offload: bool) -> Result<Option<PathBuf>, String> {
        let (source, object) = (self.path.with_extension("c"), binary.with_extension("o"));
        if !source.exists() {
            return Ok(None);
        }
        let output = Command::new(support::llvm().join("bin/clang"))
            .args(["-fopenmp", "-c"])
            .args(offload.then_some(CPU_DEVICE))
            .args([&source, Path::new("-o"), &object])
            .output()
            .unwrap();
        if output.status.success() { Ok(Some(object)) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }

    fn run(&self, binary: &Path, mode: &str) -> Result<(), String> {
        let logs_copies = self.text.lines().any(|line| line.starts_with("! max-"));
        let offload = match mode {
            "device" => "MANDATORY",
            "fallback" => "DISABLED",
            _ => "DEFAULT",
        };
        let output = Command::new("timeout")
            .args(["60", "env"])
            .arg(format!("LD_PRELOAD={}", sanitizer().display()))
            .args(self.words("env"))
            .arg(binary)
            .current_dir(binary.parent().unwrap())
            .env("ASAN_OPTIONS", "malloc_context_size=2:alloc_dealloc_mismatch=0")
            .env("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0")
            .env("OMP_TARGET_OFFLOAD", offload)
            // Several programs run at once, and a thread that spins would hold up the others.
            .env("OMP_WAIT_POLICY", "passive")
            .env("LIBOMPTARGET_INFO", if logs_copies { "32" } else { "0" })
            .output()
            .unwrap();
        let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let passes = output.status.success() && out.split_whitespace().any(|word| word == "PASS");
        let holds = match self.setting("aborts") {
            Some(text) => !output.status.success() && err.contains(text),
            None => passes && err.contains(self.setting("says").unwrap_or_default()),
        };
        if !holds {
            return Err(format!("{}\n{out}{err}", output.status));
        }
        if mode == "device" { self.check_traffic(&err) } else { Ok(()) }
    }

    fn check_traffic(&self, log: &str) -> Result<(), String> {
        let (to, from) = (copy_sizes(log, "host to device"), copy_sizes(log, "device to host"));
        let figures = [
            ("max-bytes-to", to.iter().sum()),
            ("max-bytes-from", from.iter().sum()),
            ("max-copies", to.len() + from.len()),
        ];
        for (key, figure) in figures {
            if let Some(limit) = self.limit(key)
                && figure > limit
            {
                return Err(format!("{key} is {limit}, and the run came to {figure}"));
            }
        }
        Ok(())
    }
}

/// The bytes of each copy that libomptarget logged in one direction.
fn copy_sizes(log: &str, direction: &str) -> Vec<usize> {
    let heading = format!("Copying data from {direction}");
    let size = |line: &str| line.split("Size=").nth(1)?.split(',').next()?.parse().ok();
    log.lines().filter(|line| line.contains(&heading)).map(|line| size(line).expect("a copy has a size")).collect()
}

fn sanitizer() -> PathBuf {
    let libraries = support::files_under(&support::llvm().join("lib/clang/22/lib"), &["so"]);
    let is_wanted = |path: &PathBuf| {
        path.to_string_lossy().contains("libclang_rt.asan") && path.to_string_lossy().contains("x86_64")
    };
    libraries.into_iter().find(is_wanted).expect("libclang-rt-22-dev should be installed")
}

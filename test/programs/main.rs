//! Compiles each self-checking Fortran program at `-O0`, `-O2` and `-g`, and runs it under
//! AddressSanitizer's allocator in three modes:
//!
//! - `device`: offloaded to the CPU device, which has memory of its own;
//! - `fallback`: the same binary, with offloading disabled at run time;
//! - `host`: compiled with no offload target.
//!
//! A program must print `PASS`. Comment lines such as `! modes: device` adjust this: `modes`,
//! `flags`, `product-flags`, `env`, `max-bytes-to`, `max-bytes-from`, and `aborts` with the text that
//! it must stop with. All programs are sound, so the checker must have nothing to say of them.

#[path = "../support.rs"]
mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// These libraries keep memory until the process ends.
const RUNTIME_LEAKS: &str = "leak:libomptarget.so\nleak:libLLVM.so\nleak:libomp.so\nleak:libffi.so\nleak:ld-linux\n";

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("test/programs");
    let mut trials = Vec::new();
    for source in support::files_under(&root, &["f90"]) {
        for level in ["-O0", "-O2", "-g"] {
            let (name, source) = (format!("{} {level}", source.strip_prefix(&root).unwrap().display()), source.clone());
            trials.push(Trial::test(name, move || Program::read(source).check(level)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

struct Program {
    path: PathBuf,
    text: String,
}

impl Program {
    fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix("! ")?.strip_prefix(key)?.strip_prefix(": "))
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
        let flags =
            ["flags", "product-flags"].into_iter().filter_map(|key| self.setting(key)).flat_map(str::split_whitespace);
        let output = Command::new(env!("CARGO_BIN_EXE_offload-flang"))
            .args(["-fopenmp", "-fopenmp-version=52", "--offload-check=error", level])
            .args(offload.then_some("-fopenmp-targets=x86_64-pc-linux-gnu"))
            .args(flags)
            .args([&self.path, Path::new("-o"), binary])
            .current_dir(binary.parent().unwrap())
            .output()
            .unwrap();
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }

    fn run(&self, binary: &Path, mode: &str) -> Result<(), String> {
        let limits = [("max-bytes-to", "host to device"), ("max-bytes-from", "device to host")];
        let limits: Vec<_> = limits
            .into_iter()
            .filter_map(|(key, way)| Some((self.setting(key)?.parse::<u64>().unwrap(), way)))
            .collect();
        let output = Command::new("timeout")
            .args(["60", "env"])
            .arg(format!("LD_PRELOAD={}", sanitizer().display()))
            .args(self.setting("env").into_iter().flat_map(str::split_whitespace))
            .arg(binary)
            .current_dir(binary.parent().unwrap())
            .env("ASAN_OPTIONS", "malloc_context_size=2:alloc_dealloc_mismatch=0")
            .env("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0")
            .env(
                "OMP_TARGET_OFFLOAD",
                match mode {
                    "device" => "MANDATORY",
                    "fallback" => "DISABLED",
                    _ => "DEFAULT",
                },
            )
            .env("LIBOMPTARGET_INFO", if limits.is_empty() { "0" } else { "32" })
            .output()
            .unwrap();
        let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let holds = match self.setting("aborts") {
            Some(text) => !output.status.success() && err.contains(text),
            None => output.status.success() && out.split_whitespace().any(|word| word == "PASS"),
        };
        if !holds {
            return Err(format!("{}\n{out}{err}", output.status));
        }
        for (limit, way) in limits.into_iter().filter(|_| mode == "device") {
            let copies = err.lines().filter(|line| line.contains(&format!("Copying data from {way}")));
            let moved: u64 = copies
                .map(|line| line.split("Size=").nth(1).unwrap().split(',').next().unwrap().parse::<u64>().unwrap())
                .sum();
            if moved > limit {
                return Err(format!("{moved} bytes went from {way}, and the limit is {limit}"));
            }
        }
        Ok(())
    }
}

fn sanitizer() -> PathBuf {
    let libraries = support::files_under(&support::llvm().join("lib/clang/22/lib"), &["so"]);
    let is_wanted = |path: &PathBuf| {
        path.to_string_lossy().contains("libclang_rt.asan") && path.to_string_lossy().contains("x86_64")
    };
    libraries.into_iter().find(is_wanted).expect("libclang-rt-22-dev should be installed")
}

//! Runs a built program, in surroundings where a stale or unwritten value cannot be right by luck.

use crate::{
    program::{Mode, Program},
    support,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

/// The exit code of `timeout` when it has stopped its command.
pub const TIMED_OUT: i32 = 124;

/// These libraries keep memory until the process ends. So does the sanitizer, for a thread that starts just then.
const RUNTIME_LEAKS: &str =
    "leak:libomptarget.so\nleak:libLLVM.so\nleak:libomp.so\nleak:libffi.so\nleak:ld-linux\nleak:pthread_getattr_np\n";

/// What fills fresh memory. It is huge as an integer and as a real. A NaN would slip through `abs(x - y) > tolerance`.
const POISON: u8 = 0x7f;

/// `info` is the value of `LIBOMPTARGET_INFO`.
pub fn run(program: &Program, binary: &Path, mode: Mode, settings: &[&str], info: u32) -> Output {
    let folder = binary.parent().unwrap();
    fs::write(folder.join("leaks"), RUNTIME_LEAKS).unwrap();
    let offload = match mode {
        Mode::Device | Mode::Gpu => "MANDATORY",
        Mode::Fallback => "DISABLED",
        Mode::Host => "DEFAULT",
    };
    // By default the sanitizer fills only the start of a block.
    let poisoning = format!("malloc_fill_byte={POISON}:max_malloc_fill_size={0}:max_free_fill_size={0}", i32::MAX);
    Command::new("timeout")
        .args([program.setting("timeout").unwrap_or("60"), "env"])
        // The simulator checks each access of a kernel by itself.
        .args((mode != Mode::Gpu).then(|| format!("LD_PRELOAD={}", sanitizer().display())))
        .args(settings)
        .args(program.words("env"))
        .arg(binary)
        .current_dir(folder)
        .env("ASAN_OPTIONS", format!("malloc_context_size=2:alloc_dealloc_mismatch=0:{poisoning}"))
        .env("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0")
        // For a program that drops the sanitizer. glibc fills a block with the complement, unless a thread has cached it.
        .env("GLIBC_TUNABLES", format!("glibc.malloc.perturb={}:glibc.malloc.tcache_count=0", !POISON))
        // libomptarget's cache of freed blocks would hand a kernel the values of an earlier one.
        .env("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0")
        .env("LIBOMPTARGET_INFO", info.to_string())
        .env("OMP_TARGET_OFFLOAD", offload)
        .env("OFFLOAD_KEEP_CHECK", "1")
        // Several programs run at once, and a thread that spins would hold up the others.
        .env("OMP_WAIT_POLICY", "passive")
        .output()
        .unwrap()
}

fn sanitizer() -> PathBuf {
    let libraries = support::files_under(&support::llvm().join("lib/clang/22/lib"), &["so"]);
    let is_wanted = |path: &PathBuf| {
        path.to_string_lossy().contains("libclang_rt.asan") && path.to_string_lossy().contains("x86_64")
    };
    libraries.into_iter().find(is_wanted).expect("libclang-rt-22-dev should be installed")
}

//! Runs a built program in one mode, and judges what it did.

use crate::{
    program::{Mode, Program},
    runtime_log::copy_sizes,
    support,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// These libraries keep memory until the process ends.
const RUNTIME_LEAKS: &str = "leak:libomptarget.so\nleak:libLLVM.so\nleak:libomp.so\nleak:libffi.so\nleak:ld-linux\n";

pub fn check(program: &Program, binary: &Path, mode: Mode) -> Result<(), String> {
    let folder = binary.parent().unwrap();
    fs::write(folder.join("leaks"), RUNTIME_LEAKS).unwrap();
    let logs_copies = ["max-bytes-to", "max-bytes-from", "max-copies"].iter().any(|key| program.limit(key).is_some());
    let offload = match mode {
        Mode::Device => "MANDATORY",
        Mode::Fallback => "DISABLED",
        Mode::Host => "DEFAULT",
    };
    let output = Command::new("timeout")
        .args(["60", "env"])
        .arg(format!("LD_PRELOAD={}", sanitizer().display()))
        .args(program.words("env"))
        .arg(binary)
        .current_dir(folder)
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
    let holds = match program.setting("aborts") {
        Some(text) => !output.status.success() && err.contains(text),
        None => passes && err.contains(program.setting("says").unwrap_or_default()),
    };
    if !holds {
        return Err(format!("{}\n{out}{err}", output.status));
    }
    if mode == Mode::Device { check_traffic(program, &err) } else { Ok(()) }
}

fn check_traffic(program: &Program, log: &str) -> Result<(), String> {
    let (to, from) = (copy_sizes(log, "host to device"), copy_sizes(log, "device to host"));
    let figures = [
        ("max-bytes-to", to.iter().sum()),
        ("max-bytes-from", from.iter().sum()),
        ("max-copies", to.len() + from.len()),
    ];
    for (key, figure) in figures {
        if let Some(limit) = program.limit(key)
            && figure > limit
        {
            return Err(format!("{key} is {limit}, and the run came to {figure}"));
        }
    }
    Ok(())
}

fn sanitizer() -> PathBuf {
    let libraries = support::files_under(&support::llvm().join("lib/clang/22/lib"), &["so"]);
    let is_wanted = |path: &PathBuf| {
        path.to_string_lossy().contains("libclang_rt.asan") && path.to_string_lossy().contains("x86_64")
    };
    libraries.into_iter().find(is_wanted).expect("libclang-rt-22-dev should be installed")
}

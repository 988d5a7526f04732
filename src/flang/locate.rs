//! Finds a flang of our LLVM's version that is not ourselves.

use crate::diagnostic::Diagnostic;
use dialects::{LLVM_BIN_DIRECTORY, LLVM_MAJOR};
use std::{
    env,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
};

/// Set while we ask a program for its version. If that program is us under another name, it fails.
pub const PROBING: &str = "OFFLOAD_FLANG_PROBING";

pub struct Flang {
    pub path: PathBuf,
    /// Whether it is the compiler itself, with no configuration file. Any other may add options of its own.
    pub is_plain: bool,
}

pub fn flang(named: Option<&Path>) -> Result<Flang, Box<Diagnostic>> {
    let help = format!(
        "install flang {LLVM_MAJOR}, and name it with --offload-flang=PATH or OFFLOAD_FLANG if it is not on PATH"
    );
    let refuse = |text: String| Box::new(Diagnostic::general(text).help(&help));
    if let Some(path) = named {
        return check(path).map_err(refuse);
    }
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let versioned = format!("flang-{LLVM_MAJOR}");
    let on_path = [&versioned, "flang", "flang-new"]
        .into_iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let beside_llvm = Path::new(LLVM_BIN_DIRECTORY).join("flang");
    let mut first_fault = None;
    for candidate in on_path.chain([beside_llvm]).filter(|candidate| candidate.is_file()) {
        match check(&candidate) {
            Ok(flang) => return Ok(flang),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    Err(refuse(first_fault.unwrap_or_else(|| "cannot find flang".to_owned())))
}

fn check(path: &Path) -> Result<Flang, String> {
    // To ask takes as long as a small compile, so an installation that shows its version is believed.
    let real = path.canonicalize().unwrap_or_default();
    if real.ends_with(format!("bin/flang-{LLVM_MAJOR}"))
        && real.with_file_name(format!("../lib/clang/{LLVM_MAJOR}")).is_dir()
        && env::current_exe().is_ok_and(|own| own != real)
    {
        return Ok(Flang { path: path.into(), is_plain: !may_be_configured(&real) });
    }
    let shown = path.display();
    let answer = Command::new(path)
        .arg("--version")
        .env(PROBING, "1")
        .output()
        .map_err(|error| format!("cannot run '{shown}': {error}"))?;
    let answer = String::from_utf8_lossy(&answer.stdout);
    let line = answer.lines().next().unwrap_or_default();
    match line.split_once(" version ") {
        Some((name, version)) if name.contains("flang") && version.split('.').next() == Some(LLVM_MAJOR) => {
            Ok(Flang { path: path.into(), is_plain: false })
        }
        _ => Err(format!("'{shown}' is not flang {LLVM_MAJOR}: its --version says \"{line}\"")),
    }
}

/// The driver reads configuration files from its own folder, and from those that its packager chose.
fn may_be_configured(flang: &Path) -> bool {
    let beside = flang.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let has_file = beside.into_iter().any(|file| file.file_name().as_bytes().ends_with(b".cfg"));
    let user_folder = env::home_dir().map(|home| home.join(".config/clang"));
    has_file || Path::new("/etc/clang").is_dir() || user_folder.is_some_and(|folder| folder.is_dir())
}

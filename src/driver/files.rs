//! How the commands read and write files, and survive a crash in between.

use super::input::{self, LARGEST};
use crate::{
    diagnostic::{Diagnostic, Printer},
    kernel_plan::KernelPlan,
};
use dialects::{Source, interrupts::INTERRUPTS, process};
use std::{
    fs::{self, File, Permissions},
    io::{self, Read, Write},
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    path::Path,
};

/// What messages and locations call the input at `path`.
pub fn display_name(path: &Path) -> &Path {
    if is_standard(path) { Path::new("<stdin>") } else { path }
}

fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Result<Source, Box<Diagnostic>> {
    let name = display_name(path);
    let size = if is_standard(path) { 0 } else { path.metadata().map_or(0, |file| file.len()) };
    if size > LARGEST {
        return Err(input::too_large(name));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let mut read = |from: &mut dyn Read| from.take(LARGEST + 1).read_to_end(&mut bytes);
    let outcome =
        if is_standard(path) { read(&mut io::stdin()) } else { File::open(path).and_then(|mut file| read(&mut file)) };
    outcome.map_err(|error| Diagnostic::in_file(name, format!("cannot read the input: {error}")))?;
    input::accept(name, bytes)
}

pub fn read_plan(path: &Path) -> Result<KernelPlan, Box<Diagnostic>> {
    let text = fs::read(path).map_err(|error| Diagnostic::in_file(path, format!("cannot read the plan: {error}")))?;
    KernelPlan::from_json(path, &text)
}

/// Writes all of `bytes` or, to a file, none. A reader that has gone is no error.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Box<Diagnostic>> {
    let outcome = if is_standard(path) {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else if path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdout")
        || path.metadata().is_ok_and(|file| !file.is_file())
    {
        File::options().append(true).open(path).and_then(|mut device| device.write_all(bytes))
    } else {
        replace(&path.canonicalize().unwrap_or_else(|_| path.into()), bytes)
    };
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let name = if is_standard(path) { Path::new("<stdout>") } else { path };
            Err(Diagnostic::in_file(name, format!("cannot write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    if let Ok(old) = path.metadata() {
        // A rename would not mind that the file is read-only.
        File::options().write(true).open(path)?;
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Prints a report to standard output, unless the command's `output` goes there.
pub fn show(report: &str, output: &Path) -> Result<(), Box<Diagnostic>> {
    if is_standard(output) {
        let _ = io::stderr().write_all(report.as_bytes());
        return Ok(());
    }
    write(Path::new("-"), report.as_bytes())
}

/// Runs `work` on `input` in a child process, and prints its error. The error here is a crash.
pub fn contain(
    command: &'static str,
    input: &Path,
    work: impl FnOnce() -> Result<bool, Box<Diagnostic>>,
) -> Result<bool, Box<Diagnostic>> {
    let work = || u8::from(!work().inspect_err(|error| Printer::new(command, None).print(error)).unwrap_or(false));
    let status =
        process::contain(work).map_err(|error| Diagnostic::general(format!("cannot start a process: {error}")))?;
    let text = match status.signal() {
        None => return Ok(status.success()),
        // The child has been told to stop, and so has the command.
        Some(signal) if INTERRUPTS.contains(&signal) => {
            let _ = signal_hook::low_level::raise(signal);
            return Ok(false);
        }
        Some(process::OUT_OF_TIME) => "MLIR hung while reading this input, and was stopped".to_owned(),
        Some(signal) => {
            let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
            format!("MLIR crashed or ran out of memory on this input ({name})")
        }
    };
    let help = "corrupt bytecode and some invalid modules do this; if the input is sound, please report it";
    Err(Diagnostic::in_file(input, text).help(help).into())
}

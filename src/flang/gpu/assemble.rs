//! The last step of a link for NVIDIA: from PTX to the image.
//!
//! LLVM's wrapper optimises all bitcode as one module, has `ptxas` make an object of it, and gives that to `nvlink`.
//! We stand in for both programs. Our `ptxas` only notes where the PTX is. Our `nvlink` then knows whether there is
//! any other code. If not, it assembles the PTX as a whole program, which needs no linker and lets `ptxas` see every
//! call. For a simulation it adds the PTX to the image.

use super::cuda::Toolkit;
use crate::flang::{messages::NAME, scratch::Scratch};
use crate::{Diagnostic, diagnostic::Printer};
use std::{
    ffi::{OsStr, OsString},
    fs, io,
    os::unix::{
        ffi::{OsStrExt, OsStringExt},
        fs::symlink,
    },
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

/// The folder of the stand-ins. Beside them are the real programs, and the settings as empty files.
const FOLDER: &str = "offload-flang-cuda/bin";
const SIMULATES: &str = "simulates";
/// What our `ptxas` writes in place of an object, before the path of the PTX.
const NOTE: &[u8] = b"PTX in ";

/// Returns the options that make LLVM's wrapper run the stand-ins.
pub fn take_over(scratch: &Scratch, toolkit: &Toolkit, simulates: bool) -> io::Result<Vec<OsString>> {
    let (folder, ourselves) = (scratch.path().join(FOLDER), std::env::current_exe()?);
    let fill = || {
        fs::create_dir_all(&folder)?;
        for (name, real) in [("ptxas", &toolkit.ptxas), ("nvlink", &toolkit.nvlink)] {
            symlink(&ourselves, folder.join(name))?;
            symlink(std::path::absolute(real)?, folder.join(name).with_extension("real"))?;
        }
        if simulates { fs::write(folder.join(SIMULATES), "") } else { Ok(()) }
    };
    fill().map_err(|error| scratch.blame(error))?;
    let option = |name: &str, value: &Path| OsString::from_iter([name.as_ref(), value.as_os_str()]);
    Ok(vec![option("--ptxas-path=", &folder), option("--cuda-path=", folder.parent().expect("it has two parts"))])
}

/// None unless `program` is the path of a stand-in.
pub fn stand_in(program: &Path, arguments: &[OsString]) -> Option<ExitCode> {
    let folder = program.parent().filter(|folder| folder.ends_with(FOLDER))?;
    let outcome = if program.ends_with("ptxas") { note_ptx(arguments) } else { Link { folder, arguments }.run() };
    let said = outcome.inspect_err(|error| Printer::new(NAME, None).print(&Diagnostic::general(error.to_string())));
    Some(if said.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn value_of<'a>(arguments: &'a [OsString], flag: &str) -> io::Result<&'a OsStr> {
    let pair = arguments.windows(2).rfind(|pair| pair[0] == flag);
    pair.map(|pair| &*pair[1]).ok_or_else(|| io::Error::other(format!("LLVM's wrapper has given no {flag}")))
}

fn note_ptx(arguments: &[OsString]) -> io::Result<()> {
    let ptx = arguments.iter().find(|argument| argument.as_bytes().ends_with(b".s"));
    let ptx = ptx.ok_or_else(|| io::Error::other("LLVM's wrapper has given no PTX"))?;
    fs::write(value_of(arguments, "-o")?, [NOTE, ptx.as_bytes()].concat())
}

struct Link<'a> {
    folder: &'a Path,
    /// Those for `nvlink`.
    arguments: &'a [OsString],
}

impl Link<'_> {
    fn run(&self) -> io::Result<()> {
        let image = Path::new(value_of(self.arguments, "-o")?);
        let (mut modules, mut has_machine_code) = (Vec::new(), false);
        for object in self.arguments.iter().map(Path::new).filter(|&file| file != image && file.is_file()) {
            match fs::read(object)?.strip_prefix(NOTE) {
                Some(ptx) => modules.push((object, PathBuf::from(OsString::from_vec(ptx.to_vec())))),
                None => has_machine_code = true,
            }
        }
        let simulates = self.folder.join(SIMULATES).exists();
        let whole = if let ([(_, ptx)], false) = (&modules[..], has_machine_code) { Some(ptx) } else { None };
        match whole {
            Some(ptx) if !has_many_calls(ptx)? => self.assemble(ptx, image, &[])?,
            None if simulates => {
                return Err(io::Error::other(
                    "an object of this link holds machine code for the GPU, which --offload-simulate cannot run: \
                    compile it again with offload-flang",
                ));
            }
            _ => {
                modules.iter().try_for_each(|(object, ptx)| self.assemble(ptx, object, &["-c"]))?;
                self.finish("nvlink", self.arguments)?;
            }
        }
        whole.filter(|_| simulates).map_or(Ok(()), |ptx| attach(ptx, image))
    }

    fn assemble(&self, ptx: &Path, output: &Path, more: &[&str]) -> io::Result<()> {
        drop_name_tables(ptx)?;
        let has = |flag: &str| self.arguments.iter().any(|argument| argument == flag);
        let mut arguments = vec![ptx.as_os_str(), "-o".as_ref(), output.as_os_str()];
        arguments.extend(["-arch".as_ref(), value_of(self.arguments, "-arch")?]);
        arguments.extend((has("-v") || has("--verbose")).then_some(OsStr::new("-v")));
        arguments.extend(["-m64", "-lineinfo"].iter().chain(more).map(OsStr::new));
        self.finish("ptxas", &arguments)
    }

    fn finish(&self, name: &str, arguments: &[impl AsRef<OsStr>]) -> io::Result<()> {
        let status =
            Command::new(self.folder.join(name).with_extension("real").read_link()?).args(arguments).status()?;
        if status.success() { Ok(()) } else { Err(io::Error::other(format!("{name} failed with {status}"))) }
    }
}

/// In a whole program `ptxas` compiles a function again for each chain of calls that leads to it. Our library of
/// Fortran's runtime can make that take minutes.
fn has_many_calls(ptx: &Path) -> io::Result<bool> {
    const FEW: usize = 32;
    let name = [native::prefix(), "gpu_"].concat();
    Ok(memchr::memmem::find_iter(&fs::read(ptx)?, &name).count() > FEW)
}

/// `ptxas` fails on a second section of one name, and LLVM writes these two for each file. A debugger needs neither.
fn drop_name_tables(ptx: &Path) -> io::Result<()> {
    let (text, mut is_in_table) = (fs::read(ptx)?, false);
    let is_kept = |line: &&[u8]| {
        is_in_table |= line.starts_with(b"\t.section\t.debug_pub");
        let was_in_table = is_in_table;
        is_in_table &= !line.starts_with(b"\t}");
        !was_in_table
    };
    fs::write(ptx, text.split_inclusive(|&byte| byte == b'\n').filter(is_kept).collect::<Vec<_>>().concat())
}

/// Puts the PTX after the image, and its offset into the spare bytes of the ELF header. The simulator reads both.
fn attach(ptx: &Path, image: &Path) -> io::Result<()> {
    let mut bytes = fs::read(image)?;
    let offset = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    bytes[12..16].copy_from_slice(&offset.to_le_bytes());
    fs::write(image, [&bytes[..], b"offload-ptx 1\n", &fs::read(ptx)?, b"\0"].concat())
}

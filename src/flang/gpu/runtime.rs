//! Builds the bitcode that a GPU's link needs beside the program's own.

use super::{
    Device, Vendor,
    device::{compute_capability, ptx_version},
    packages::OPENMP,
};
use crate::flang::{jobs::Job, runner::Runner};
use std::{
    ffi::{OsStr, OsString},
    fs, io,
    path::{Path, PathBuf},
};

macro_rules! sources {
    ($($path:literal),*) => { &[$(($path, include_str!(concat!("../../../runtime/", $path)))),*] };
}

/// By their paths under `runtime/`.
const SOURCES: &[(&str, &str)] = sources![
    "abi.h",
    "gpu/adapter.c",
    "gpu/console.c",
    "gpu/heap.c",
    "gpu/library.c",
    "gpu/locks.c",
    "gpu/queries.c",
    "gpu/pages.h",
    "gpu/pause.h"
];

/// The file that holds flang's own OpenMP device runtime.
pub const OWN_RUNTIME: &str = "libompdevice.a";

/// Whether this flang was built with the runtime for the triple.
pub fn is_beside(flang: &Path, triple: &str) -> bool {
    flang.canonicalize().is_ok_and(|real| real.with_file_name("../lib").join(triple).join(OWN_RUNTIME).is_file())
}

/// What one device's link lacks, beside our library.
pub struct Needs<'a> {
    pub device: &'a Device,
    pub openmp: bool,
    /// The heap too, which speaks through it.
    pub console: bool,
    /// The C that knows the program's derived types.
    pub types: &'a str,
}

pub struct Builder<'a> {
    pub runner: &'a Runner,
    /// The folder of LLVM's programs.
    pub tools: &'a Path,
}

impl Builder<'_> {
    /// An object for the host that holds each device's bitcode, as the objects of a program do, and the C of `source`.
    pub fn object(&self, host_triple: &OsStr, all_needs: &[Needs], source: &str) -> io::Result<PathBuf> {
        let (package, object) = (self.file("gpu_runtime.out"), self.file("gpu_runtime.o"));
        fs::create_dir_all(self.file("gpu")).map_err(|error| self.runner.scratch().blame(error))?;
        for (path, text) in SOURCES {
            self.runner.scratch().write(path, text.as_bytes())?;
        }
        let mut images = vec!["-o".into(), package.clone().into()];
        for needs in all_needs {
            let Device { triple, architecture } = needs.device;
            let what = format!(",triple={triple},arch={architecture},kind=openmp");
            images.push(OsString::from_iter([
                "--image=file=".as_ref(),
                self.bitcode(needs)?.as_os_str(),
                what.as_ref(),
            ]));
        }
        self.run("llvm-offload-binary", images)?;
        let embedding = OsString::from_iter(["-fembed-offload-object=".as_ref(), package.as_os_str()]);
        let source = self.runner.scratch().write("gpu_runtime.c", source.as_bytes())?;
        let options = ["-cc1", "-emit-obj", "-mrelocation-model", "pic", "-triple"].map(OsString::from);
        let rest = [host_triple.into(), embedding, source.into(), "-o".into(), object.clone().into()];
        self.run("clang", options.into_iter().chain(rest))?;
        Ok(object)
    }

    fn bitcode(&self, needs: &Needs) -> io::Result<PathBuf> {
        let whole = self.file(&format!("runtime-{}.bc", needs.device.architecture));
        let mut arguments = vec!["--suppress-warnings".into(), "-o".into(), whole.clone().into()];
        let console = ["console.c", "heap.c"].into_iter().filter(|_| needs.console);
        self.runner.scratch().write("gpu/types.c", needs.types.as_bytes())?;
        for name in ["library.c", "locks.c", "queries.c", "types.c"].into_iter().chain(console) {
            arguments.push(self.compile(name, needs.device)?.into());
        }
        if needs.openmp {
            let adapter = self.compile("adapter.c", needs.device)?;
            arguments.extend([fetched_runtime(needs.device)?.into(), "--override".into(), adapter.into()]);
        }
        self.run("llvm-link", arguments)?;
        Ok(whole)
    }

    fn compile(&self, name: &str, device: &Device) -> io::Result<PathBuf> {
        let source = self.file("gpu").join(name);
        let (bitcode, processor) = (source.with_extension("bc"), device.processor());
        let mut options = vec![format!("--target={}", device.triple)];
        if device.vendor() == Some(Vendor::Nvidia) {
            options.extend([format!("-march={processor}"), format!("--cuda-feature=+ptx{}", ptx_version(processor))]);
        } else {
            options.push(format!("-mcpu={processor}"));
        }
        options.extend(
            ["-nogpulib", "-ffreestanding", "-fvisibility=hidden", "-Wall", "-Werror", "-O2", "-emit-llvm", "-c"]
                .map(String::from),
        );
        let files = [source.into(), "-o".into(), bitcode.clone().into()];
        self.run("clang", options.into_iter().map(OsString::from).chain(files))?;
        Ok(bitcode)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.runner.scratch().path().join(name)
    }

    fn run(&self, tool: &str, arguments: impl IntoIterator<Item = OsString>) -> io::Result<()> {
        let job = Job([self.tools.join(tool).into()].into_iter().chain(arguments).collect());
        self.runner.build(&job, &format!("{tool} cannot build the GPU's runtime"))
    }
}

/// NVIDIA's newer GPUs run the code for older ones. AMD's do not.
fn fetched_runtime(device: &Device) -> io::Result<PathBuf> {
    let processor = device.processor();
    let (vendor, names) = match compute_capability(processor) {
        Some(own) => (Vendor::Nvidia, (0..=own).rev().map(|older| format!("nvptx-sm_{older}")).collect()),
        None => (Vendor::Amd, vec![format!("amdgpu-{processor}")]),
    };
    let folder = OPENMP.require(vendor)?;
    let mut files = names.iter().map(|name| folder.join(format!("libomptarget-{name}.bc")));
    files.find(|file| file.is_file()).ok_or_else(|| {
        io::Error::other(format!(
            "there is no OpenMP device runtime for {processor}: name a flang that was built with one, with --offload-flang"
        ))
    })
}

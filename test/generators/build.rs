//! The commands that compile a program, with our compiler or with stock flang.

use super::{Split, program::execute, split::file_name};
use crate::support;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    O0,
    O1,
    O2,
    O3,
    /// `-O2 -flto`, under which LLVM optimises across the files.
    Lto,
}

impl Level {
    pub const OPTIMISING: [Self; 4] = [Self::O2, Self::O1, Self::O3, Self::Lto];

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::O0 => &["-O0"],
            Self::O1 => &["-O1"],
            Self::O2 => &["-O2"],
            Self::O3 => &["-O3"],
            Self::Lto => &["-O2", "-flto"],
        }
    }
}

/// Where kernels run.
#[derive(Clone, Copy, PartialEq)]
pub enum Device {
    Cpu,
    Simulator,
}

impl Device {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Cpu => &["-fopenmp-targets=x86_64-pc-linux-gnu"],
            Self::Simulator => &["--offload-arch=sm_90", "--offload-simulate"],
        }
    }
}

/// What becomes of a file that is not just another of the executable's.
#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    Stock,
    /// It may name what the executable defines.
    SharedLibrary,
}

/// One way to compile.
#[derive(Clone)]
pub struct Build {
    pub compiler: PathBuf,
    pub level: Level,
    pub split: Split,
    pub device: Option<Device>,
    /// For each compile, and for the link.
    pub flags: Vec<String>,
    pub link_flags: Vec<String>,
    /// By the numbers of the files.
    pub makers: &'static [(usize, Maker)],
}

impl Build {
    pub fn new(compiler: &Path, level: Level, split: Split) -> Self {
        Self {
            compiler: compiler.into(),
            level,
            split,
            device: Some(Device::Cpu),
            flags: Vec::new(),
            link_flags: Vec::new(),
            makers: &[],
        }
    }

    pub fn on(self, device: Device) -> Self {
        Self { device: Some(device), ..self }
    }

    pub fn is_simulated(&self) -> bool {
        self.device == Some(Device::Simulator)
    }

    pub fn with_flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Such as `O2-flto-layered`. It also names the folder of a kept failure.
    pub fn name(&self) -> String {
        let flags = self.flags.iter().map(|flag| flag.trim_start_matches("--offload"));
        let device = match self.device {
            None => "-host-only",
            Some(Device::Cpu) => "",
            Some(Device::Simulator) => "-simulated",
        };
        let rest: String = flags.chain([device]).collect();
        format!("{}-{}{rest}", &self.level.flags().concat()[1..], self.split.name())
    }

    /// A compile of each file, and then the link of `program`.
    pub fn commands(&self, files: &[&str]) -> Vec<Vec<String>> {
        let (mut commands, mut inputs) = (Vec::new(), Vec::new());
        for &file in files {
            let maker = self.makers.iter().find(|&&(number, _)| file_name(number) == file).map(|&(_, maker)| maker);
            let is_library = maker == Some(Maker::SharedLibrary);
            let output =
                if is_library { format!("./{}", file.replace(".f90", ".so")) } else { file.replace(".f90", ".o") };
            commands.push(match maker {
                None => self.command(&["-c", file]),
                Some(Maker::Stock) => self.by_stock().command(&["-c", file]),
                Some(Maker::SharedLibrary) => self.link(&output, &["-fPIC", "-shared", file]),
            });
            inputs.push(output);
        }
        commands.push(self.link("program", &inputs.iter().map(String::as_str).collect::<Vec<_>>()));
        commands
    }

    fn command(&self, rest: &[&str]) -> Vec<String> {
        let compiler = self.compiler.display().to_string();
        let mut words = vec![compiler.as_str(), "-fopenmp", "-fopenmp-version=52"];
        words.extend_from_slice(self.device.map_or(&[], Device::flags));
        words.extend(self.level.flags());
        words.extend(self.flags.iter().map(String::as_str));
        words.iter().chain(rest).map(|&word| word.to_owned()).collect()
    }

    fn link(&self, output: &str, inputs: &[&str]) -> Vec<String> {
        // The default linker would take a tenth of the time of the whole test.
        let words = self.command(&[&["-fuse-ld=lld", "-o", output], inputs].concat());
        [words, self.link_flags.clone()].concat()
    }

    /// The same compiles by stock flang, without our flags.
    fn by_stock(&self) -> Self {
        // flang by itself links nothing for a GPU. This is its code, with the device runtime that ours has.
        if self.is_simulated() {
            return Self { flags: vec!["--offload-passes=none".into()], ..self.clone() };
        }
        Self { compiler: support::llvm().join("bin/flang"), flags: Vec::new(), ..self.clone() }
    }
}

/// Stock flang, with the object that it needs to link kernels for the CPU device.
pub struct Stock {
    folder: TempDir,
}

impl Stock {
    pub fn prepare() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/runtime/cpu_device.c");
        let output = execute(&["cc", "-fPIC", "-O2", "-c", source, "-o", "runtime.o"].map(String::from), folder.path());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self { folder }
    }

    /// The level, the split and the device of one of our builds, without its flags.
    pub fn like(&self, ours: &Build) -> Build {
        if ours.is_simulated() {
            return ours.by_stock();
        }
        // Unlike ours, its programs do not know where the OpenMP libraries are.
        let mut link_flags = vec![format!("-Wl,-rpath,{}", support::llvm().join("lib").display())];
        if ours.device.is_some() {
            link_flags.extend(["-Xoffload-linker".into(), self.folder.path().join("runtime.o").display().to_string()]);
        }
        Build { link_flags, ..ours.by_stock() }
    }
}

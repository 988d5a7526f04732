//! The jobs that flang's driver would run, as `flang -###` lists them.

use super::{
    gpu::rocm::{fetched_rocm, misses_rocm},
    messages::contains,
    scratch::Scratch,
};
use std::{
    ffi::{OsStr, OsString},
    io,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::Path,
    process::Command,
};

/// A program, then its arguments.
#[derive(Clone)]
pub struct Job(pub Vec<OsString>);

pub struct Listing {
    pub jobs: Vec<Job>,
    /// The driver's own warnings, and with `-v` its banner.
    pub messages: Vec<u8>,
}

/// None if the driver refuses the command line. Temporary files get names under `scratch`.
pub fn list(flang: &Path, arguments: &[OsString], is_verbose: bool, scratch: &Scratch) -> io::Result<Option<Listing>> {
    let answer = Command::new(flang).arg("-###").args(arguments).env("TMPDIR", scratch.path()).output()?;
    let (mut jobs, mut messages, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    for line in answer.stderr.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b" \"") || !pending.is_empty() {
            // An argument may hold a line break.
            pending.extend(line);
            if let Some(words) = shlex::bytes::split(&pending) {
                jobs.push(Job(words.into_iter().map(OsString::from_vec).collect()));
                pending.clear();
            }
        } else if misses_rocm(line) && !arguments.iter().any(|word| word.as_bytes().starts_with(b"--rocm-")) {
            return list(flang, &[&[fetched_rocm()?], arguments].concat(), is_verbose, scratch);
        } else if is_verbose || line.starts_with(b"### ") || contains(line, b"warning: ") || contains(line, b"note: ") {
            messages.extend(line);
        } else if contains(line, b"error: ") {
            // With the room that our folder frees, flang might go on without our passes.
            return scratch.shortage(None, line).map_or(Ok(None), Err);
        }
    }
    Ok((answer.status.success() && pending.is_empty()).then_some(Listing { jobs, messages }))
}

/// Whether LLVM takes the triple for x86-64.
pub fn is_cpu_triple(triple: &str) -> bool {
    matches!(triple.split('-').next(), Some("x86_64" | "amd64" | "x86_64h"))
}

/// The actions that take a module as far as LLVM IR.
const TRANSLATING: [&str; 4] = ["-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-S"];
/// The actions that check the source, and stop before that.
const EARLIER_ACTIONS: [&str; 4] = ["-fsyntax-only", "-emit-hlfir", "-emit-fir", "-emit-mlir"];
/// The options of a front-end job whose next argument is a file.
const FILE_OPTIONS: [&str; 4] = ["-o", "-fopenmp-host-ir-file-path", "-mlink-builtin-bitcode", "-load"];
/// How the argument starts that gives the packager a device's code.
pub const IMAGE: &str = "--image=file=";
const HOST_TRIPLE: &str = "x86_64-pc-linux-gnu";
const DELAYED_PRIVATIZATION: &str = "--enable-delayed-privatization-staging";

impl Job {
    /// A front-end job that the user has written. Its source moves to the end, where the driver puts it.
    pub fn by_hand(flang: &Path, arguments: impl Iterator<Item = OsString>) -> Self {
        let mut words: Vec<_> = [flang.into()].into_iter().chain(arguments).collect();
        let is_source = |&position: &usize| {
            let (before, word) = (&words[position - 1], &words[position]);
            let is_value = FILE_OPTIONS.iter().any(|option| before == option);
            !is_value && (word == "-" || Path::new(word).is_file())
        };
        if let Some(position) = (2..words.len()).rfind(is_source) {
            words[position..].rotate_left(1);
        }
        Self(words)
    }

    pub fn has(&self, argument: &str) -> bool {
        self.0[1..].iter().any(|known| known == argument)
    }

    /// The one of these opposing options that wins.
    pub fn last_of<'o>(&self, options: &[&'o str]) -> Option<&'o str> {
        self.0.iter().rev().find_map(|word| options.iter().copied().find(|option| word == option))
    }

    fn position_after(&self, flag: &str) -> Option<usize> {
        Some(self.0.iter().rposition(|known| known == flag)? + 1).filter(|&position| position < self.0.len())
    }

    pub fn value_of(&self, flag: &str) -> Option<&OsStr> {
        Some(&self.0[self.position_after(flag)?])
    }

    /// Replaces the argument after `flag`, or adds both.
    pub fn set(&mut self, flag: &str, value: impl Into<OsString>) {
        match self.position_after(flag) {
            Some(position) => self.0[position] = value.into(),
            None => self.insert([flag.into(), value.into()]),
        }
    }

    pub fn replace(&mut self, argument: &str, other: impl Into<OsString>) {
        if let Some(known) = self.0.iter_mut().find(|known| *known == argument) {
            *known = other.into();
        }
    }

    /// What follows `start` in each argument that starts so.
    pub fn values_after<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a OsStr> {
        self.0.iter().filter_map(|argument| argument.as_bytes().strip_prefix(start.as_bytes())).map(OsStr::from_bytes)
    }

    /// Adds options after the first argument, which for a front-end job is `-fc1`.
    pub fn insert(&mut self, arguments: impl IntoIterator<Item = OsString>) {
        self.0.splice(2..2, arguments);
    }

    /// Adds options to a front-end job after all others, where they win.
    pub fn append(&mut self, arguments: impl IntoIterator<Item = OsString>) {
        let last = self.0.len() - 1;
        self.0.splice(last..last, arguments);
    }

    pub fn set_input(&mut self, input: impl Into<OsString>) {
        *self.0.last_mut().expect("a job has a program") = input.into();
    }

    /// Makes the job write its module files to `folder`. It still finds those in the folder that it had.
    pub fn divert_modules(&mut self, folder: &Path) {
        let mut searched = Vec::new();
        while let Some(position) = self.position_after("-module-dir").or_else(|| self.position_after("-J")) {
            searched.extend(self.0.drain(position - 1..=position).skip(1));
        }
        searched.extend(self.values_after("-J").map(OsString::from));
        self.0.retain(|word| !word.as_bytes().starts_with(b"-J"));
        self.append(searched.into_iter().flat_map(|folder| ["-I".into(), folder]));
        self.append(["-module-dir".into(), folder.into()]);
    }

    /// Hands options to MLIR inside a front-end job.
    pub fn add_mlir_options(&mut self, options: impl IntoIterator<Item = OsString>) {
        self.insert(options.into_iter().flat_map(|option| ["-mmlir".into(), option]));
    }

    /// Removes the options for MLIR whose names start in one of these ways, and returns whether there were any.
    pub fn remove_mlir_options(&mut self, starts: &[&str]) -> bool {
        let (count, mut kept) = (self.0.len(), Vec::new());
        let mut words = std::mem::take(&mut self.0).into_iter().peekable();
        let mut is_removing = false;
        while let Some(word) = words.next() {
            let Some(option) = words.next_if(|_| word == "-mmlir") else {
                kept.push(word);
                continue;
            };
            // A word without a dash is the value of the option before it.
            if let Some(name) = option.to_string_lossy().strip_prefix('-') {
                is_removing = starts.iter().any(|start| name.trim_start_matches('-').starts_with(start));
            }
            if !is_removing {
                kept.extend([word, option]);
            }
        }
        self.0 = kept;
        self.0.len() < count
    }

    /// Lets targets have `private` and `firstprivate` clauses. An option of the user's comes later, and wins.
    pub fn delay_privatization(&mut self) {
        self.add_mlir_options([DELAYED_PRIVATIZATION.into()]);
    }

    /// Makes the job's LLVM IR have source lines. An option of the user's comes later, and wins.
    pub fn keep_lines(&mut self) {
        self.insert(["-debug-info-kind=line-tables-only".into()]);
    }

    /// A job that only prints the source after preprocessing, with its line numbers.
    pub fn preprocessing(&self) -> Self {
        self.with_action(&["-E", "-fpreprocess-include-lines"])
    }

    /// The job with another action, whose result goes to standard output.
    pub fn with_action(&self, action: &[&str]) -> Self {
        let mut job = self.clone();
        job.0.retain(|word| word != "-P" && !TRANSLATING.iter().chain(&EARLIER_ACTIONS).any(|own| word == own));
        job.insert(action.iter().map(OsString::from));
        job.set("-o", "-");
        job
    }

    pub fn output(&self) -> Option<&Path> {
        self.value_of("-o").or_else(|| self.value_of("--output-file")).map(Path::new)
    }

    /// The source of a front-end job.
    pub fn input(&self) -> &Path {
        Path::new(self.0.last().expect("a job has a program"))
    }

    /// Whether an argument names the file, alone or after an option's `=`.
    pub fn mentions(&self, file: &Path) -> bool {
        let after_equals = [b"=", file.as_os_str().as_bytes()].concat();
        self.0.iter().any(|argument| argument == file || contains(argument.as_bytes(), &after_equals))
    }

    pub fn is_front_end(&self) -> bool {
        self.0.get(1).is_some_and(|first| first == "-fc1")
    }

    /// Whether the job reads Fortran with OpenMP, if only to preprocess it.
    pub fn reads_openmp(&self) -> bool {
        let takes_llvm_ir = match self.value_of("-x") {
            Some(language) => language == "ir",
            None => self.input().extension().is_some_and(|extension| extension == "ll" || extension == "bc"),
        };
        self.is_front_end() && self.has("-fopenmp") && !takes_llvm_ir
    }

    /// Whether the job lowers Fortran with OpenMP, for the host or for a device.
    pub fn lowers_openmp(&self) -> bool {
        self.reads_openmp() && !self.has("-E") && !self.has("-fsyntax-only")
    }

    /// Whether the job checks or compiles Fortran with OpenMP, and does not just print it.
    pub fn checks_openmp(&self) -> bool {
        self.reads_openmp() && TRANSLATING.iter().chain(&EARLIER_ACTIONS).any(|action| self.has(action))
    }

    /// Whether the job takes a module with OpenMP as far as LLVM IR.
    pub fn translates_openmp(&self) -> bool {
        self.lowers_openmp() && TRANSLATING.iter().any(|action| self.has(action))
    }

    pub fn optimizes(&self) -> bool {
        self.0.iter().rfind(|word| word.as_bytes().starts_with(b"-O")).is_some_and(|level| level != "-O0")
    }

    /// Whether the host's job offloads, and its module ends as code for the processor that our runtimes are built for.
    pub fn can_carry_runtime(&self) -> bool {
        let triples = self.triples();
        triples.len() > 1 && is_cpu_triple(&triples[0]) && self.values_after("-flto").next().is_none()
    }

    pub fn is_for_device(&self) -> bool {
        self.has("-fopenmp-is-target-device")
    }

    pub fn is_for_cpu_device(&self) -> bool {
        self.device_triple().is_some_and(is_cpu_triple)
    }

    pub fn device_triple(&self) -> Option<&str> {
        self.value_of("-triple").filter(|_| self.is_for_device())?.to_str()
    }

    /// Whether this flang was built with Fortran's runtime for the job's device.
    pub fn has_fortran_runtime(&self) -> bool {
        let folder = self.value_of("-resource-dir").zip(self.device_triple());
        folder.is_some_and(|(root, triple)| {
            Path::new(root).join("lib").join(triple).join("libflang_rt.runtime.a").is_file()
        })
    }

    /// The triples of the host and then of each device, as far as the job knows them.
    pub fn triples(&self) -> Vec<String> {
        let own = self.value_of("-triple").unwrap_or(HOST_TRIPLE.as_ref());
        let host = self.is_for_device().then_some(OsStr::new(HOST_TRIPLE));
        let lists = self.values_after("--offload-targets=").chain(self.values_after("-fopenmp-targets="));
        let all = host.into_iter().chain([own]).chain(lists).map(OsStr::to_string_lossy);
        all.flat_map(|list| list.split(',').map(String::from).collect::<Vec<_>>()).collect()
    }

    /// The output of the host's job, from which a device's job learns the kernels.
    pub fn host_bitcode(&self) -> Option<&Path> {
        self.value_of("-fopenmp-host-ir-file-path").map(Path::new)
    }

    pub fn links_devices(&self) -> bool {
        contains(Path::new(&self.0[0]).file_name().unwrap_or_default().as_bytes(), b"clang-linker-wrapper")
    }

    /// Whether the job wraps the devices' code, for the host's object.
    pub fn packs_images(&self) -> bool {
        self.values_after(IMAGE).next().is_some()
    }

    /// For a link of devices that is asked for its version, the job that asks the host's linker. Meson goes by that.
    pub fn asking_for_version(&self) -> Option<Self> {
        let linker = self.values_after("--linker-path=").last().filter(|_| self.has("--version"))?;
        Some(Self(vec![linker.into(), "--version".into()]))
    }

    pub fn is_relocatable(&self) -> bool {
        self.has("-r") || self.has("--relocatable")
    }

    /// The job as one line that a shell could run. Autoconf finds the libraries in it only if they have no quotes.
    pub fn line(&self) -> Vec<u8> {
        let mut line = Vec::new();
        for (position, word) in self.0.iter().map(|word| word.as_bytes()).enumerate() {
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(byte);
            let quote = (position == 0 || word.is_empty() || !word.iter().all(is_plain)).then_some(b'"');
            let escaped =
                word.iter().flat_map(|&byte| b"\"\\$`".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
            line.extend([b' '].into_iter().chain(quote).chain(escaped).chain(quote));
        }
        line.push(b'\n');
        line
    }

    /// With `-v`, the driver has the host's linker list each file that it tries, and the wrapper print `-l NAME` as two
    /// words. Autoconf would take all those for libraries. Options of the user's stand elsewhere, and stay.
    pub fn quieten_host_link(&mut self) {
        if let Some(position) = self.0.iter().position(|word| word == "--wrapper-verbose") {
            self.0.remove(position);
        }
        self.0.pop_if(|word| word == "--verbose");
    }
}

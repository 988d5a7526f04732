//! The ways to split one program into files. Its text and its right values are the same in all.

use std::collections::BTreeMap;

/// Files are compiled in the order of their numbers. The layers go from 0 to this.
pub const LAST_FILE: usize = 2;

/// A module, an external procedure or the main program. It comes after the modules that it uses, and in no split is
/// it in an earlier file than they are.
#[derive(Clone)]
pub struct Unit {
    pub text: String,
    /// Its file in [`Split::Seeded`].
    pub seeded_file: usize,
    /// Its file in [`Split::Layered`].
    pub layer: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    OneFile,
    /// A routine's seed decides which of its units share a file.
    Seeded,
    /// Callers are apart from their callees, as far as there are files.
    Layered,
}

impl Split {
    pub fn name(self) -> &'static str {
        match self {
            Self::OneFile => "one-file",
            Self::Seeded => "seeded",
            Self::Layered => "layered",
        }
    }

    /// The name and the text of each file that is not empty, in the order in which they compile.
    pub fn files(self, units: &[Unit]) -> Vec<(String, String)> {
        let mut texts = BTreeMap::<usize, String>::new();
        for unit in units {
            let file = match self {
                Self::OneFile => 0,
                Self::Seeded => unit.seeded_file,
                Self::Layered => unit.layer,
            };
            *texts.entry(file).or_default() += &unit.text;
        }
        texts.into_iter().map(|(file, text)| (file_name(file), text)).collect()
    }
}

pub fn file_name(number: usize) -> String {
    format!("file{number}.f90")
}

/// It calls `run` of the module `{stem}_{seed}`, for the seed that is its argument.
pub fn main_program(stem: &str, seeds: &[u64]) -> Unit {
    let mut text = "program main\n".to_owned();
    text.extend(seeds.iter().map(|seed| format!("  use {stem}_{seed}, only: run_{seed} => run\n")));
    text += "  implicit none\n  character(20) :: seed\n  call get_command_argument(1, seed)\n";
    text.extend(seeds.iter().map(|seed| format!("  if (seed == '{seed}') call run_{seed}()\n")));
    Unit { text: text + "end program\n", seeded_file: LAST_FILE, layer: LAST_FILE }
}

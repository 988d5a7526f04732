//! The environment variables.

use crate::fault::{Fault, Result};
use std::{ffi::OsString, path::PathBuf};

/// When an asynchronous copy touches pageable host memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Copies {
    /// When somebody waits for its stream, which is as late as the driver's contract allows.
    Late,
    /// Before the call returns, as NVIDIA's driver does.
    Early,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The major and the minor compute capability.
    pub capability: (u32, u32),
    pub seed: u64,
    pub copies: Copies,
    /// The bytes of global memory that are free at the start.
    pub memory: u64,
    pub statistics: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            capability: (9, 0),
            seed: 0,
            copies: Copies::Late,
            memory: crate::limits::GLOBAL_MEMORY,
            statistics: None,
        }
    }
}

impl Settings {
    /// Reads the variables through `lookup`. An empty one counts as unset.
    pub fn read(lookup: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        let variable = |name| Variable { name, value: lookup(name).filter(|value| !value.is_empty()) };
        let default = Settings::default();
        Ok(Settings {
            capability: variable("OFFLOAD_SIMULATOR_ARCH")
                .parse("an NVIDIA architecture such as sm_90", capability)?
                .unwrap_or(default.capability),
            seed: variable("OFFLOAD_SIMULATOR_SEED")
                .parse("a whole number that is not negative", |text| text.parse().ok())?
                .unwrap_or(default.seed),
            copies: variable("OFFLOAD_SIMULATOR_COPIES").parse("`late` or `early`", copies)?.unwrap_or(default.copies),
            memory: variable("OFFLOAD_SIMULATOR_MEMORY")
                .parse("a number of bytes", |text| text.parse().ok())?
                .unwrap_or(default.memory),
            statistics: variable("OFFLOAD_SIMULATOR_STATS").value.map(PathBuf::from),
        })
    }
}

struct Variable {
    name: &'static str,
    value: Option<OsString>,
}

impl Variable {
    fn parse<T>(self, expected: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>> {
        let Some(value) = self.value else { return Ok(None) };
        let parsed = value.to_str().and_then(parse);
        parsed
            .map(Some)
            .ok_or_else(|| Fault::new(format!("{} is `{}`, but must be {expected}", self.name, value.display())))
    }
}

fn capability(architecture: &str) -> Option<(u32, u32)> {
    let digits = architecture.strip_prefix("sm_")?;
    let number: u32 = digits.strip_suffix(['a', 'f']).unwrap_or(digits).parse().ok()?;
    (number >= 10).then_some((number / 10, number % 10))
}

fn copies(word: &str) -> Option<Copies> {
    match word {
        "late" => Some(Copies::Late),
        "early" => Some(Copies::Early),
        _ => None,
    }
}

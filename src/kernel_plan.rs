//! The kernel plan: what the host's passes tell each device's compile.
//!
//! The host and each device compile the source apart, and the host's copy of a kernel is not quite
//! the device's. So for each kernel the host records, in order, what it assumed and what it changed.
//! The device checks each assumption against its own copy, and makes each change.
//!
//! A *parameter* is a map entry that is no member, and a *private* an item of the `private` clause.
//! Both count from 0, in the target as the steps before have left it.

use crate::diagnostic::{Diagnostic, Severity};
use dialects::ir::Position;
use serde::{Deserialize, Serialize};
use std::{ops::Range, path::Path};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KernelPlan {
    version: u32,
    pub kernels: Vec<Kernel>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<Bindings>,
}

/// The type-bound calls at one place in the source, which a device may run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bindings {
    pub at: CallSite,
    /// For each call, the position of its binding in the table of the type.
    pub slots: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallSite {
    pub function: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kernel {
    pub id: KernelId,
    /// The source file, for messages. The two sides may spell it differently.
    pub file: String,
    /// How many parameters the launch has before any step.
    pub parameters: usize,
    pub steps: Vec<Step>,
}

/// What LLVM makes a kernel's name from, and so what both modules agree on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KernelId {
    pub function: String,
    pub line: u32,
    /// How many targets of this function and line come before.
    pub index: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Assume(Assumption),
    Change(Change),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Assumption {
    /// The kernel's code would run the same on any address.
    Unused { parameter: usize },
    /// The kernel reads the descriptor, and none of its data.
    ShapeOnly { parameter: usize },
    /// The kernel only makes private variables like the structure.
    OnlyMold { parameter: usize },
    /// The kernel touches only these bytes of the structure.
    Within { parameter: usize, bytes: Vec<Range<i64>> },
    /// The kernel's own code does not write to the data.
    NotWritten { parameter: usize },
    /// The kernel's own code does not read the data.
    NotRead { parameter: usize },
    /// The kernel calls none of the program's functions, and names no global variable.
    SelfContained,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// The private goes, and the kernel uses the variable that `source` brings.
    Share { private: usize, source: Source },
    /// The private goes, and the kernel uses the array that was its original.
    ShareArray { private: usize },
    /// These parameters, in ascending order, go behind all others.
    MoveLast { parameters: Vec<usize> },
    /// A last parameter has the value of the target's `thread_limit`.
    PassThreadLimit,
    /// A last parameter has the host's value of a clause of the kernel's `teams`.
    PassTeamsClause { clause: TeamsClause },
    /// The privatizer's variable becomes `count` integers of `width` bits.
    Resize { privatizer: String, count: u32, width: u32 },
    /// The original of the private gets an address that no other parameter has.
    Separate { private: usize },
    /// A last parameter says whether an optional dummy is present, and the kernel sees null if not.
    PassPresence { of: Capture },
    /// The parameter is the address of the scalar, and not its value. `comes_back` says that it is copied back.
    PassAddress { parameter: usize, comes_back: bool },
    /// The same, and each thread of the kernel's parallel region has its own copy, which it stores if it has changed.
    Lend { parameter: usize },
    /// A last parameter has the value in which a loop leaves its index, and the kernel stores that to `parameter`.
    PassLastIndex { parameter: usize },
    /// A last parameter has the address of the scalar if it is `declare target`. The kernel uses its copy if that is null.
    LookUp { of: Capture },
    /// A last parameter is added, which the kernel does not use.
    AddUnused,
    /// The privatizer gives the allocatable components of its structures their first state, and frees them.
    OwnComponents { privatizer: String, table: String },
    /// These objects travel as parameters, in the order of their positions.
    PassByValue { items: Vec<Passed> },
    /// Each item gets a flag and words, which the kernel reads in the place of its parameter if the flag is set.
    PassSmallData { items: Vec<SmallData> },
    /// On a device alone, the privatizer copies its array without Fortran's runtime, if it can.
    InlineCopy { privatizer: String },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Passed {
    pub parameter: usize,
    #[serde(rename = "cargo")]
    pub kind: ArgumentKind,
    /// Whether it comes in the launch's packed copy, and not as words.
    pub packed: bool,
    /// Whether `parameter` counts the items of `has_device_addr` instead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub device_address: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmallData {
    pub parameter: usize,
    /// What travels, in ascending order. Each range starts at a whole word.
    pub bytes: Vec<Range<u64>>,
    /// Whether that is all of the object. If not, the kernel reads only components that lie in those bytes.
    pub whole: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TeamsClause {
    NumTeams,
    ThreadLimit,
}

/// What travels by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArgumentKind {
    /// An object of which the kernel has a copy, and nothing that it points to.
    Value,
    /// The descriptor of mapped data.
    Shared,
    /// The descriptor of a private array, whose data is a buffer of the runtime's.
    Private,
    /// The same, and the buffer starts with the original's values.
    Firstprivate,
    /// The same, but the kernel may deallocate the array, and so copies the buffer to its heap.
    Reallocatable,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Parameter(usize),
    /// An item of `has_device_addr`.
    DeviceAddress(usize),
}

/// A variable of which the kernel gets a copy.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capture {
    Private(usize),
    Parameter(usize),
    /// An item of `has_device_addr`, whose descriptor is copied.
    DeviceAddress(usize),
}

impl Default for KernelPlan {
    fn default() -> Self {
        Self { version: VERSION, kernels: Vec::new(), bindings: Vec::new() }
    }
}

impl KernelPlan {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the plan is plain data") + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) has written to the file `name`.
    pub fn from_json(name: &Path, text: &[u8]) -> Result<Self, Box<Diagnostic>> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let malformed = |error: serde_json::Error| {
            let at = Position { file: name.into(), line: error.line() as u32, column: error.column() as u32 };
            Diagnostic::new(Severity::Error, Some(at), format!("this is not a kernel plan: {error}"))
                .help("--offload-write-plan writes one from the host's module")
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let Header { version } = serde_json::from_slice(text).map_err(malformed)?;
        if version != VERSION {
            let text = format!("the kernel plan has version {version}, and this release reads version {VERSION}");
            return Err(Diagnostic::in_file(name, text).help("write it again from the host's module").into());
        }
        Ok(serde_json::from_slice(text).map_err(malformed)?)
    }
}

//! A solver: loops of kernels on four arrays, with host work between the launches.

pub const ARRAYS: usize = 4;
pub const LENGTH: usize = 12;
/// All values stay below this prime.
pub const MODULUS: i64 = 1009;

/// A position among a solver's arrays.
pub type Array = usize;

pub struct Solver {
    pub seed: u64,
    pub kinds: [Kind; ARRAYS],
    /// flang compiles a later map of an assumed-shape dummy only if its first is outside any parallel region.
    pub mapped_at_start: Vec<Array>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
    Allocatable,
    Pointer,
    OfModule,
    AssumedShape,
    ExplicitShape,
}

pub enum Statement {
    Kernel(Kernel),
    /// A kernel adds the array up, and the host folds the sum into its checksum.
    Sum {
        array: Array,
        is_combined: bool,
    },
    /// The host folds the array, or one element, into its checksum.
    Read(Array, Route),
    Write(Array, Route),
    Print(Array),
    /// Two pointers, or two allocatables, change places.
    Swap(Array, Array),
    Reallocate(Array),
    /// Two threads run a statement each.
    Threads(Box<[Statement; 2]>),
    Loop {
        trips: i64,
        body: Vec<Statement>,
    },
    /// The body runs in each step that is a multiple of `period`.
    Sometimes {
        period: i64,
        body: Vec<Statement>,
    },
    /// `exit` or `cycle`, if the checksum is a multiple of 4.
    Leave {
        is_exit: bool,
    },
    /// The user keeps the array on the device, and updates it around the host's work.
    Resident {
        array: Array,
        is_region: bool,
        body: Vec<Statement>,
    },
}

/// `to(i) = from(i) + factor * other(i) + step`, for `i` from `first` to `last`.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub to: Array,
    pub from: Array,
    pub other: Array,
    pub factor: i64,
    pub first: usize,
    pub last: usize,
    pub launch: Launch,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Launch {
    Implicit,
    /// It has the least map clauses that are right.
    Mapped,
    /// It runs on the host in odd steps.
    Conditional,
    InAssumedShapeCallee,
    InExplicitShapeCallee,
}

/// How the host gets at an array. The first two touch one element, and the others all.
#[derive(Clone, Copy)]
pub enum Route {
    Element(usize),
    /// Through another pointer.
    Alias(usize),
    Whole,
    Callee,
    /// Through a procedure pointer, so that the compiler cannot see the callee.
    UnknownCallee,
}

impl Route {
    /// The elements that it touches, from 1.
    pub fn elements(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Self::Element(index) | Self::Alias(index) => index..=index,
            Self::Whole | Self::Callee | Self::UnknownCallee => 1..=LENGTH,
        }
    }
}

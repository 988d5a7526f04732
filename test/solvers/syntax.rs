//! A solver: a chain of routines with loops of kernels on four arrays, and host work between the launches.

use crate::jobs::Job;

pub const ARRAYS: usize = 4;
/// No descriptor has the size of such an array, so the runtime's log tells them apart.
pub const LENGTH: usize = 31;
pub const BYTES: usize = 4 * LENGTH;
/// All values stay below this prime.
pub const MODULUS: i64 = 1009;

/// The files of routines, when the seed decides. The first has the library's kernels too.
pub const CALLEES_FILE: usize = 1;
pub const SHARED_FILE: usize = 2;
pub const STOCK_FILE: usize = 3;
pub const MAIN_FILE: usize = 4;

/// A position among a routine's arrays. An array that is passed on keeps its position.
pub type Array = usize;

pub struct Solver {
    pub seed: u64,
    /// It has no dummy arrays, and prints the results.
    pub run: Routine,
}

pub struct Routine {
    /// 0 for `run`. No other routine of the solver has it.
    pub number: usize,
    /// Its file when the seed decides. No callee has a later one.
    pub file: usize,
    pub kinds: [Kind; ARRAYS],
    /// The record whose components the first two arrays are.
    pub object: Option<Object>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
    Automatic,
    Allocatable,
    Pointer,
    /// An allocatable of the solver's own module.
    OfModule,
    /// The array of the library, which routines in other files name too.
    Global,
    Component,
    AssumedShape,
    ExplicitShape,
}

#[derive(Clone, Copy)]
pub struct Object {
    pub is_dummy: bool,
    pub is_polymorphic: bool,
}

pub enum Statement {
    Kernel(Kernel),
    /// A kernel adds the array up, and the host folds the sum into its checksum.
    Sum {
        array: Array,
        reduction: Reduction,
    },
    /// The object's binding does `u(i) = u(i) + rate * v(i) + step`, for its `cells` first elements.
    Advance {
        /// Whether a helper enters the object first, and fetches `u` with an update.
        is_staged: bool,
    },
    /// The host changes the object's `rate` and `cells`.
    Tune,
    /// The host appends its checksum to the object's `history`, which no kernel names.
    Log,
    /// A kernel adds the step to a scalar through an array pointer, and the host folds the scalar into its checksum.
    BumpScalar {
        is_in_callee: bool,
    },
    /// The array is copied to a record in an array of them. That enters the device in one file and leaves it in
    /// another, and in between a kernel adds the step.
    BumpAsPatch {
        array: Array,
        /// Whether the component also enters and leaves by its own directives, several times.
        is_by_hand: bool,
    },
    /// A callee's kernel adds the step to the global array. From `last_step` on, the callee then stops the program.
    BumpGlobalOrStop {
        array: Array,
        last_step: i64,
    },
    /// With only `from(2:)` on the device, one kernel adds the step to that, and another adds its neighbours up.
    AddNeighbours {
        to: Array,
        from: Array,
        /// Whether the kernel passes over `from(1)` with `merge`, or loads it into a scalar and overwrites that.
        merges: bool,
    },
    /// The host folds the array, or one element, into its checksum.
    Read(Array, Route),
    Write(Array, Route),
    Print(Array),
    /// Two pointers, or two allocatables, change places.
    Swap(Array, Array),
    Reallocate(Array),
    /// Two assignments reallocate the array, which drops its first element and gains the step.
    Regrow(Array),
    /// A job works on the array, and the host folds its total into the checksum.
    Job(Array, JobCall),
    /// A `block` has scratch of this kind. The host fills it, a kernel sets all but its first element to twice the
    /// array's plus the step, and the host folds the first and another into its checksum.
    Scratch {
        array: Array,
        kind: Kind,
        index: usize,
    },
    /// The only call of this routine.
    Call(Box<Routine>),
    /// Two threads run a statement each.
    Threads(Box<[Statement; 2]>),
    Loop {
        trips: i64,
        /// Whether the compiler can count the trips.
        is_constant: bool,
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
        holder: Holder,
        body: Vec<Statement>,
    },
}

#[derive(Clone, Copy)]
pub struct JobCall {
    pub job: &'static Job,
    pub k: usize,
    pub home: Home,
    pub way: Way,
}

/// Which of the three copies of a job runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Ours,
    /// In the shared library.
    Shared,
    /// Compiled by stock flang.
    Stock,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Direct,
    /// Through a routine of this home, which gets the job as an argument and then reads the host's copy.
    Relayed(Home),
    /// Through a binding, and then a procedure pointer.
    Bound,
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
    /// It has chunks for teams and for threads, and one thread in odd steps.
    Chunked,
    InCallee(Callee),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    AssumedShape,
    ExplicitShape,
    /// A `teams loop`, with an inner loop that has an `exit`.
    Searching,
    /// One iteration of a shared loop sets a team's private scalar, which the team then reads.
    Totalling,
    /// A string in no clause, whose resident copy differs from the host's, chooses what the kernel does.
    Tagged,
    /// Serial code stands before and after a parallel loop, and must run once.
    Bracketed,
    /// Each team has two parallel loops, which share its private scalar and array.
    Tiled,
}

/// The construct that sums an array.
#[derive(Clone, Copy)]
pub enum Reduction {
    Combined,
    InParallel,
    /// `teams`, around two `distribute` loops.
    InTwoLoops,
    /// Combined, into one element of an array that holds other values too.
    IntoElement,
}

/// What keeps a resident array on the device.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Region,
    EnterAndExit,
    /// The same directives, in callees in two files.
    Callees,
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
    /// Through the user's own `flush` or `sleep`, which name the global array.
    Lookalike,
}

impl Home {
    pub const ALL: [Self; 3] = [Self::Ours, Self::Shared, Self::Stock];

    pub fn file(self) -> usize {
        match self {
            Self::Ours => CALLEES_FILE,
            Self::Shared => SHARED_FILE,
            Self::Stock => STOCK_FILE,
        }
    }
}

impl Solver {
    /// Each routine comes before its caller.
    pub fn routines(&self) -> Vec<&Routine> {
        self.run.with_callees()
    }

    pub fn has(&self, test: impl Fn(&Statement) -> bool) -> bool {
        self.routines().into_iter().flat_map(Routine::statements).any(test)
    }

    /// A solver that may stop has an exit handler, which prints the sum of the global array.
    pub fn has_exit_handler(&self) -> bool {
        self.has(|statement| matches!(statement, Statement::BumpGlobalOrStop { .. }))
    }
}

impl Routine {
    /// Its own statements, at any depth.
    pub fn statements(&self) -> Vec<&Statement> {
        flatten(&self.body)
    }

    pub fn job_calls(&self) -> Vec<JobCall> {
        let statements = self.statements().into_iter();
        statements.filter_map(|one| if let Statement::Job(_, call) = one { Some(*call) } else { None }).collect()
    }

    pub fn callees(&self) -> Vec<&Routine> {
        let statements = self.statements().into_iter();
        statements.filter_map(|one| if let Statement::Call(callee) = one { Some(&**callee) } else { None }).collect()
    }

    fn with_callees(&self) -> Vec<&Routine> {
        self.callees().into_iter().flat_map(Self::with_callees).chain([self]).collect()
    }

    /// Whether this routine gives the array its first values. Otherwise it has it from its caller.
    pub fn owns(&self, array: Array) -> bool {
        match self.kinds[array] {
            Kind::Fixed | Kind::Automatic | Kind::Allocatable | Kind::Pointer => true,
            Kind::OfModule | Kind::Global => self.number == 0,
            Kind::Component => self.owns_object(),
            Kind::AssumedShape | Kind::ExplicitShape => false,
        }
    }

    pub fn owns_object(&self) -> bool {
        self.object.is_some_and(|object| !object.is_dummy)
    }
}

pub fn flatten(block: &[Statement]) -> Vec<&Statement> {
    let mut found = Vec::new();
    for statement in block {
        found.push(statement);
        match statement {
            Statement::Threads(both) => found.extend(flatten(&both[..])),
            Statement::Loop { body, .. } | Statement::Sometimes { body, .. } | Statement::Resident { body, .. } => {
                found.extend(flatten(body))
            }
            _ => {}
        }
    }
    found
}

impl Kernel {
    pub fn arrays(self) -> [Array; 3] {
        [self.to, self.from, self.other]
    }

    pub fn is_in_callee(self) -> bool {
        matches!(self.launch, Launch::InCallee(_))
    }
}

impl Route {
    /// The elements that it touches, from 1.
    pub fn elements(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Self::Element(index) | Self::Alias(index) => index..=index,
            Self::Whole | Self::Callee | Self::UnknownCallee | Self::Lookalike => 1..=LENGTH,
        }
    }
}

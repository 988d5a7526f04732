//! The syntax tree of a routine: some Fortran procedures, of which `run` prints the results.

mod queries;

pub use queries::{distinct, flatten, read, targets, written};
use std::ops::RangeInclusive;

pub type VariableId = usize;
pub type ProcedureId = usize;

/// The procedure that the main program calls.
pub const RUN: ProcedureId = 0;

/// Among the actual arguments of a call, it stands for one that is left out.
pub const ABSENT: VariableId = VariableId::MAX;

#[derive(Clone, Default)]
pub struct Routine {
    pub seed: u64,
    /// A type comes after those of its components.
    pub records: Vec<Record>,
    pub variables: Vec<Variable>,
    pub procedures: Vec<Procedure>,
    /// The file of its types and module variables, when the seed decides. No procedure has an earlier one.
    pub file_of_types: usize,
}

/// A derived type.
#[derive(Clone, Default)]
pub struct Record {
    pub components: Vec<Variable>,
    /// Its scalars and arrays of numbers at any depth, with names such as `list(2)%w`. The first is never allocatable.
    pub leaves: Vec<Variable>,
    /// What an `allocate` must name before all leaves exist, outermost first.
    pub holders: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Procedure {
    pub name: String,
    /// The procedure that contains this one.
    pub host: Option<ProcedureId>,
    /// Its file, when the seed decides. No callee has a later one.
    pub file: usize,
    /// It is in the module of the types, and is bound to that of its first dummy.
    pub is_binding: bool,
    pub dummies: Vec<VariableId>,
    /// Allocates and defines the variables.
    pub setup: Vec<Statement>,
    pub body: Vec<Statement>,
    /// Prints the variables.
    pub results: Vec<Statement>,
}

/// A variable, or a component of a derived type.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// `None` for the module's variables, and for components.
    pub owner: Option<ProcedureId>,
    pub role: Role,
    pub element: Element,
    pub storage: Storage,
    pub dimensions: Vec<Dimension>,
    pub is_dummy: bool,
    pub is_target: bool,
    pub is_optional: bool,
    /// It is a `class` dummy.
    pub is_polymorphic: bool,
    /// It is a leaf of an allocatable record that is itself a component.
    pub is_behind_holder: bool,
    /// Nothing uses it, so it is not declared.
    pub is_dropped: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Data,
    /// Holds the extent that all arrays have in this dimension.
    Extent(usize),
    /// Holds a small number of teams, threads or trips.
    Count,
    /// Stands in `private` and `firstprivate` clauses. flang refuses a variable that is also in a
    /// `map` clause of the same scope.
    Scratch,
    /// Counts the trips of a time loop.
    Step,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Integer(u8),
    Real(u8),
    Record(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// A scalar, or an array with constant bounds.
    Fixed,
    /// Bounds known at run time: an automatic array, or an explicit-shape dummy.
    Sized,
    Saved,
    Allocatable,
    Pointer,
    AssumedShape,
    AssumedSize,
    Value,
}

#[derive(Clone)]
pub struct Dimension {
    pub lower: i64,
    pub extent: i64,
    /// How a declaration or an `allocate` spells the upper bound.
    pub upper: Expression,
}

/// A variable, or one leaf of a record.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub variable: VariableId,
    pub component: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Reference {
    pub place: Place,
    pub subscripts: Vec<Expression>,
}

#[derive(Clone, PartialEq)]
pub enum Expression {
    Literal(i64),
    /// One of the loop indices, which each procedure declares for itself.
    Index(usize),
    Read(Reference),
    /// An inquiry about one dimension of an array.
    Inquire(Inquiry, Place, usize),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

pub const INDICES: [&str; 3] = ["i", "j", "k"];

#[derive(Clone, Copy, PartialEq)]
pub enum Inquiry {
    Size,
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Max,
    Min,
}

#[derive(Clone)]
pub enum Statement {
    Assign(Reference, Expression),
    Loop(Loop),
    /// A `parallel do` inside a kernel. Its body is one loop.
    Parallel {
        /// The variable of its reduction.
        sum: Option<VariableId>,
        body: Vec<Statement>,
    },
    TimeLoop {
        step: VariableId,
        trips: i64,
        body: Vec<Statement>,
    },
    IfPresent {
        dummy: VariableId,
        body: Vec<Statement>,
    },
    Allocate(Place),
    /// Allocates the records that lie behind the components of a variable.
    AllocateHolders(VariableId),
    Associate {
        pointer: VariableId,
        target: VariableId,
    },
    Print(Place),
    Call {
        callee: ProcedureId,
        actuals: Vec<VariableId>,
    },
    Target(Target),
    Data {
        maps: Vec<Map>,
        body: Vec<Statement>,
    },
    Transfer {
        directive: Directive,
        maps: Vec<Map>,
        tasking: Tasking,
    },
    Taskwait,
}

#[derive(Clone)]
pub struct Loop {
    pub index: usize,
    pub first: Expression,
    pub last: Expression,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Directive {
    Enter,
    Exit,
    Update,
}

#[derive(Clone, Default)]
pub struct Target {
    pub form: Form,
    /// How many loops of the nest run in parallel.
    pub collapse: usize,
    pub maps: Vec<Map>,
    pub private: Vec<VariableId>,
    pub firstprivate: Vec<VariableId>,
    pub reduction: Option<(Operator, VariableId)>,
    /// If its variable is an array, the subscripts of the section or element. That is contiguous.
    pub reduced_window: Vec<RangeInclusive<i64>>,
    pub limits: Vec<(Limit, Expression)>,
    pub condition: Option<Condition>,
    /// Each with its chunk, if it has one.
    pub schedules: Vec<(Schedule, Option<Expression>)>,
    pub tasking: Tasking,
    /// One loop nest, unless the form is `Plain`.
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Form {
    #[default]
    Plain,
    TeamsDistributeParallelDo,
    /// The same, with `target` as a directive of its own.
    NestedTeams,
    TeamsLoop,
    /// Each iteration is a team's, and has parallel loops of its own.
    TeamsDistribute,
    ParallelDo,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Teams,
    Threads,
    ThreadsPerTeam,
}

/// The clause `if(construct: count > threshold)`.
#[derive(Clone)]
pub struct Condition {
    pub construct: Switched,
    pub count: Expression,
    pub threshold: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Switched {
    Target,
    Parallel,
    /// The clause names no construct.
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Schedule {
    /// `dist_schedule(static)`.
    OfTeams,
    Static,
    Dynamic,
    Guided,
}

#[derive(Clone, Default)]
pub struct Tasking {
    pub nowait: bool,
    pub depends: Vec<(Dependence, VariableId)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dependence {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
pub struct Map {
    pub place: Place,
    /// The first and last subscript, for an array of rank 1.
    pub section: Option<(Expression, Expression)>,
    /// In place of a section: the subscripts of each dimension. On an update it need not be contiguous.
    pub window: Vec<RangeInclusive<i64>>,
    pub kind: MapKind,
    pub always: bool,
    pub present: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MapKind {
    To,
    From,
    ToFrom,
    Alloc,
    Release,
    Delete,
}

impl Record {
    /// The components that are records have types among `earlier`, and rank 0 or 1.
    pub fn new(components: Vec<Variable>, earlier: &[Record]) -> Self {
        let mut record = Self::default();
        for component in &components {
            let Element::Record(inner) = component.element else {
                record.leaves.push(component.clone());
                continue;
            };
            let name = &component.name;
            let (whole, elements) = match component.dimensions.first() {
                Some(&Dimension { extent, .. }) => {
                    (format!("{name}({extent})"), (1..=extent).map(|index| format!("{name}({index})")).collect())
                }
                None => (name.clone(), vec![name.clone()]),
            };
            if component.is_allocated_later() {
                record.holders.push(whole);
            }
            for element in elements {
                record.holders.extend(earlier[inner].holders.iter().map(|holder| format!("{element}%{holder}")));
                let within = |leaf: &Variable| Variable {
                    name: format!("{element}%{}", leaf.name),
                    is_behind_holder: leaf.is_behind_holder || component.is_allocated_later(),
                    ..leaf.clone()
                };
                record.leaves.extend(earlier[inner].leaves.iter().map(within));
            }
        }
        Self { components, ..record }
    }
}

impl Variable {
    pub fn new(name: String, owner: Option<ProcedureId>, role: Role) -> Self {
        Self {
            name,
            owner,
            role,
            element: Element::Integer(4),
            storage: Storage::Fixed,
            dimensions: Vec::new(),
            is_dummy: false,
            is_target: false,
            is_optional: false,
            is_polymorphic: false,
            is_behind_holder: false,
            is_dropped: false,
        }
    }

    pub fn rank(&self) -> usize {
        self.dimensions.len()
    }

    pub fn is_record(&self) -> bool {
        matches!(self.element, Element::Record(_))
    }

    pub fn is_scalar(&self) -> bool {
        self.rank() == 0 && !self.is_record()
    }

    /// Whether this is a leaf of an inner record.
    pub fn is_nested(&self) -> bool {
        self.name.contains('%')
    }

    /// Whether this is a leaf in an array of records.
    pub fn is_in_array(&self) -> bool {
        self.name.contains('(')
    }

    pub fn is_allocated_later(&self) -> bool {
        matches!(self.storage, Storage::Allocatable | Storage::Pointer)
    }

    pub fn has_descriptor(&self) -> bool {
        self.is_allocated_later() || self.storage == Storage::AssumedShape || self.is_polymorphic
    }
}

impl Place {
    pub fn whole(variable: VariableId) -> Self {
        Self { variable, component: None }
    }
}

impl Reference {
    pub fn scalar(place: Place) -> Self {
        Self { place, subscripts: Vec::new() }
    }
}

impl Expression {
    pub fn scalar(place: Place) -> Self {
        Self::Read(Reference::scalar(place))
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn plus(self, offset: i64) -> Self {
        match self {
            Self::Literal(value) => Self::Literal(value + offset),
            _ if offset == 0 => self,
            _ if offset < 0 => Self::binary(Operator::Subtract, self, Self::Literal(-offset)),
            _ => Self::binary(Operator::Add, self, Self::Literal(offset)),
        }
    }

    pub fn places(&self) -> Vec<Place> {
        match self {
            Self::Literal(_) | Self::Index(_) => Vec::new(),
            Self::Read(reference) => vec![reference.place],
            Self::Inquire(_, place, _) => vec![*place],
            Self::Binary(_, left, right) => [left.places(), right.places()].concat(),
        }
    }
}

impl Map {
    pub fn new(place: Place, kind: MapKind) -> Self {
        Self { place, section: None, window: Vec::new(), kind, always: false, present: false }
    }
}

impl MapKind {
    pub fn copies_in(self) -> bool {
        matches!(self, Self::To | Self::ToFrom)
    }

    pub fn copies_out(self) -> bool {
        matches!(self, Self::From | Self::ToFrom)
    }
}

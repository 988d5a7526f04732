//! How a routine can differ from the model, and when that is worse than stock flang.

#[derive(Clone)]
pub struct Difference {
    pub kind: Kind,
    pub description: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    DoesNotCompile,
    /// A kernel calls Fortran's runtime, which a GPU does not have, so it does not link. Or it reduces an array of
    /// run-time shape, which flang refuses there.
    NeedsRuntime,
    /// Wrong values, a crash or a hang.
    WrongResult,
    /// The values are right.
    LeftMapped,
}

impl Kind {
    pub fn stops_the_build(self) -> bool {
        matches!(self, Self::DoesNotCompile | Self::NeedsRuntime)
    }
}

impl Difference {
    /// `stock` is that of the same run. What stock flang leaves mapped is no excuse for a wrong result, and only its
    /// own need of Fortran's runtime excuses ours.
    pub fn is_worse_than(&self, stock: Option<&Self>) -> bool {
        stock.is_none_or(|stock| match self.kind {
            Kind::NeedsRuntime => !stock.kind.stops_the_build(),
            Kind::LeftMapped => false,
            Kind::DoesNotCompile | Kind::WrongResult => stock.kind == Kind::LeftMapped,
        })
    }
}

/// What a report says of a routine that we get wrong.
pub fn verdict(is_worse: bool) -> &'static str {
    if is_worse { "WORSE THAN STOCK: stock flang gets it right" } else { "stock flang does not get it right either" }
}

/// Tells of the routines that have not run in some build, since a kernel of theirs needs Fortran's runtime.
pub fn tell_of_unlinked(mut seeds: Vec<u64>) {
    seeds.sort_unstable();
    if !seeds.is_empty() {
        eprintln!(
            "{} need Fortran's runtime in a kernel or reduce an array of run-time shape, and do not build for the simulator: {seeds:?}",
            seeds.len()
        );
    }
}

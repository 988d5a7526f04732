//! How a routine can differ from the model, and when that is worse than stock flang.

#[derive(Clone)]
pub struct Difference {
    pub kind: Kind,
    pub description: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    DoesNotCompile,
    /// Wrong values, a crash or a hang.
    WrongResult,
    /// The values are right.
    LeftMapped,
}

impl Difference {
    /// `stock` is that of the same run. What stock flang leaves mapped is no excuse for a wrong result.
    pub fn is_worse_than(&self, stock: Option<&Self>) -> bool {
        stock.is_none_or(|stock| match self.kind {
            Kind::LeftMapped => false,
            Kind::DoesNotCompile | Kind::WrongResult => stock.kind == Kind::LeftMapped,
        })
    }
}

/// What a report says of a routine that we get wrong.
pub fn verdict(is_worse: bool) -> &'static str {
    if is_worse { "WORSE THAN STOCK: stock flang gets it right" } else { "stock flang does not get it right either" }
}

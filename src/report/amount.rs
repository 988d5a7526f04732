//! A number of bytes, or a formula for it in Fortran's terms.

use indexmap::IndexMap;
use std::{fmt, iter::Sum};

#[derive(Clone, Default, PartialEq)]
pub struct Amount {
    fixed: u64,
    /// Expressions such as `size(a)`, each with its factor.
    terms: IndexMap<String, u64>,
    /// Whether there is more, for which we have no formula.
    is_open: bool,
}

impl Amount {
    pub fn fixed(bytes: u64) -> Self {
        Self { fixed: bytes, ..Self::default() }
    }

    pub fn times(factor: u64, expression: String) -> Self {
        Self { terms: [(expression, factor)].into(), ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    /// None unless it is known before the program runs.
    pub fn bytes(&self) -> Option<u64> {
        (self.terms.is_empty() && !self.is_open).then_some(self.fixed)
    }

    /// None if it is a plain number, or unknown.
    pub fn formula(&self) -> Option<String> {
        (!self.terms.is_empty() && !self.is_open).then(|| self.to_string())
    }

    /// Whether it is too long for a cell of the table.
    pub fn is_long(&self) -> bool {
        self.terms.len() > 1
    }
}

impl Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        let mut sum = Self::default();
        for amount in amounts {
            let fixed = sum.fixed.checked_add(amount.fixed);
            sum.is_open |= amount.is_open || fixed.is_none();
            sum.fixed = fixed.unwrap_or_default();
            for (expression, factor) in amount.terms {
                let own = sum.terms.entry(expression).or_default();
                *own = own.saturating_add(factor);
            }
        }
        sum
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_open {
            return out.write_str("run time");
        }
        let term = |(expression, &factor): (&String, &u64)| match factor {
            1 => expression.clone(),
            _ => format!("{factor}*{expression}"),
        };
        let mut parts: Vec<_> = self.terms.iter().map(term).collect();
        if self.fixed > 0 || parts.is_empty() {
            parts.push(self.fixed.to_string());
        }
        out.write_str(&parts.join("+"))
    }
}

//! Clauses that a compiler may ignore.

use crate::flang::respell::site::{Outcome, Site, Verdict};

/// `affinity` is a hint of where a task should run. How often a clause's expressions are evaluated is unspecified.
pub fn affinity(mut site: Site) -> Outcome {
    if site.directive.name != ["task"] || site.directive.remove(|clause| clause.name == "affinity").is_empty() {
        return Ok(Verdict::Unconcerned);
    }
    site.write("the hint `affinity` is left out")
}

/// A `loop` without an `order` clause behaves as if it had `order(concurrent)`. `unconstrained` promises less still.
pub fn order(mut site: Site) -> Outcome {
    let is_implied = |argument: &str| matches!(argument, "concurrent" | "unconstrained:concurrent");
    if !site.directive.is("loop")
        || site.directive.remove(|clause| clause.name == "order" && is_implied(&clause.squeezed())).is_empty()
    {
        return Ok(Verdict::Unconcerned);
    }
    site.write("`order(concurrent)` is left out, as `loop` implies it")
}

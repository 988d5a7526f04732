//! An item of `is_device_ptr` that is no `c_ptr` moves to `has_device_addr`.
//!
//! Since OpenMP 5.1, such an item behaves as if it appeared in a `has_device_addr` clause. flang names each one.

use crate::flang::respell::site::{Outcome, Site, Verdict};

pub fn apply(mut site: Site) -> Outcome {
    if !site.directive.starts_kernel() {
        return Ok(Verdict::Unconcerned);
    }
    let (named, clauses) = (site.named(), site.directive.remove(|clause| clause.name == "is_device_ptr"));
    let (moved, kept): (Vec<_>, Vec<_>) =
        clauses.iter().flat_map(|clause| clause.items()).partition(|item| named.contains(item));
    if moved.is_empty() {
        return Ok(Verdict::Unconcerned);
    }
    site.directive.add("is_device_ptr", None, &kept);
    site.directive.add("has_device_addr", None, &moved);
    site.write(format!("`is_device_ptr({0})` is written as `has_device_addr({0})`", moved.join(", ")))
}

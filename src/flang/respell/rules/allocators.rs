//! `uses_allocators` and `allocate` are left out where they name predefined allocators.
//!
//! Those have the default alignment and no limit on their pool, and the implementation says what their memory spaces are.
//! So they only advise where a private copy lives. Their `access` traits grant no use that a private variable lacks, as
//! a task may not reach another's private variable unless a nested construct shares it. An allocator of the program's
//! may have any trait, and so may the default one, which the environment sets.

use crate::flang::respell::{
    directive::Clause,
    site::{Outcome, Site, Verdict, decline},
};

const PREDEFINED: [&str; 8] = ["default", "large_cap", "const", "high_bw", "low_lat", "cgroup", "pteam", "thread"];
const PRIVATIZING: [&str; 6] = ["private", "firstprivate", "lastprivate", "linear", "reduction", "in_reduction"];

fn is_predefined(name: &str) -> bool {
    let kind = name.strip_prefix("omp_").and_then(|name| name.strip_suffix("_mem_alloc"));
    kind.is_some_and(|kind| PREDEFINED.contains(&kind))
}

/// The clause makes its allocators available in the kernel. The predefined ones are constants, and always are.
pub fn uses_allocators(mut site: Site) -> Outcome {
    let clauses = site.directive.remove(|clause| clause.name == "uses_allocators");
    if clauses.is_empty() || !site.directive.starts_kernel() {
        return Ok(Verdict::Unconcerned);
    }
    if !clauses.iter().all(|clause| clause.squeezed().split(',').all(is_predefined)) {
        return decline("`uses_allocators` names an allocator that is not predefined");
    }
    site.write("`uses_allocators` is left out, as its allocators are predefined")
}

pub fn allocate(mut site: Site) -> Outcome {
    let clauses = site.directive.remove(|clause| clause.name == "allocate");
    // Without a name, it is the directive `allocate` or `allocators`.
    if clauses.is_empty() || site.directive.name.is_empty() {
        return Ok(Verdict::Unconcerned);
    }
    let is_advice = |modifiers: String| {
        is_predefined(
            modifiers.strip_prefix("allocator(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(&modifiers),
        )
    };
    if !clauses.iter().all(|clause| clause.modifiers().is_some_and(is_advice)) {
        return decline("`allocate` has an alignment, or no predefined allocator");
    }
    if !clauses.iter().flat_map(Clause::items).all(|item| site.directive.lists(&PRIVATIZING, &item)) {
        return decline("`allocate` lists a variable that the directive does not privatize");
    }
    site.write("`allocate` is left out, as its allocator is predefined")
}

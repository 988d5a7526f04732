//! `taskloop simd` becomes `taskloop`.
//!
//! `simd` allows iterations to run at once, and to run them one at a time conforms. Its own clauses only describe the
//! vectors. It also leaves each loop's last value in its index, which `lastprivate` then does.

use crate::flang::respell::{
    construct::{Loop, last_line},
    directive::{Clause, Directive},
    site::{Outcome, Site, Verdict, decline},
};

const VECTOR_CLAUSES: [&str; 5] = ["aligned", "nontemporal", "order", "safelen", "simdlen"];

pub fn apply(mut site: Site) -> Outcome {
    if !site.directive.is("taskloop") || !site.directive.is("simd") {
        return Ok(Verdict::Unconcerned);
    }
    if shares_wrongly(&site) {
        return decline("here flang would copy variables that the tasks should share; give it a `default` clause");
    }
    let directive = &mut site.directive;
    if directive.has("linear") {
        return decline("`taskloop` has no `linear` clause");
    }
    let outer = Loop::after(site.source, site.line);
    let Some(nest) = outer.as_ref().zip(directive.loop_count()).and_then(|(outer, count)| outer.nest(count)) else {
        return decline("the indices of its loops are not plain to see");
    };
    let rises = |step: &String| step.parse::<u64>().is_ok();
    if !nest.iter().all(|(_, control)| control.bounds.get(2).is_none_or(rises)) {
        return decline("its step may be negative, and flang's `taskloop` then stops the program");
    }
    let mut indices: Vec<_> = nest.iter().map(|(_, control)| control.index.clone()).collect();
    indices.retain(|index| !directive.lists(&["private", "lastprivate"], index));
    if directive.has("nogroup") && !indices.is_empty() {
        return decline("with `nogroup`, a task could outlive the loop's index; make that `private`");
    }

    let old_end = directive.end().name;
    let is_for_vectors = |clause: &Clause| {
        VECTOR_CLAUSES.contains(&&*clause.name)
            || (clause.name == "if" && clause.modifiers().as_deref() == Some("simd"))
    };
    directive.remove(is_for_vectors);
    directive.add("lastprivate", None, &indices);
    directive.name.retain(|&word| word != "simd");
    let next = nest[0].0.last_line + 1;
    if next < site.source.len() && site.source.directive(next).is_some_and(|end| end.name == old_end) {
        site.source.set(next, &directive.end());
    }
    site.write("`taskloop simd` is written as `taskloop`")
}

/// flang gives a task its own copy of a mapped variable unless a team of the kernel's is around it.
fn shares_wrongly(site: &Site) -> bool {
    let has_team = |other: &Directive| other.is("parallel") || other.is("teams");
    // The end of a construct on a `block` is not known, so the worse is assumed.
    let is_around =
        |line: usize, other: &Directive| last_line(site.source, line).map_or(!has_team(other), |last| last > site.line);
    let mut earlier = site.source.directives((0..site.line).rev());
    let innermost = earlier.find(|(line, other)| (other.starts_kernel() || has_team(other)) && is_around(*line, other));
    let is_explicit = site.directive.is("parallel") || site.directive.has("default");
    !is_explicit && innermost.is_some_and(|(_, construct)| !has_team(&construct))
}

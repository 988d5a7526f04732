//! `collapse` keeps only the outer loops that are perfectly nested and rectangular.
//!
//! The others then run in order within each iteration, which is one of the ways to share the collapsed iterations out.
//! Code between the loops runs once, and OpenMP asks for at least once. The indices stay private. That fails where a
//! clause speaks of the collapsed iterations, by their number, their order or the last of them.

use crate::flang::respell::{
    construct::{Control, Item, Loop},
    directive::Clause,
    site::{Outcome, Site, Verdict, decline},
    text::{self, mentions},
};

const COUNTING: [&str; 8] =
    ["dist_schedule", "grainsize", "lastprivate", "linear", "num_tasks", "order", "ordered", "safelen"];

pub fn apply(mut site: Site) -> Outcome {
    let directive = &mut site.directive;
    let outer = Loop::after(site.source, site.line);
    let nest = outer.as_ref().zip(directive.loop_count()).and_then(|(outer, count)| outer.nest(count));
    let Some(nest) = nest.filter(|nest| is_canonical(nest)) else { return Ok(Verdict::Unconcerned) };
    let is_plain = |depth: usize| {
        let is_fixed = |outer: &Control| !nest[depth].1.bounds.iter().any(|bound| mentions(bound, &outer.index));
        nest[depth - 1].0.body.len() == 1 && nest[..depth].iter().all(|(_, outer)| is_fixed(outer))
    };
    let Some(kept) = (1..nest.len()).find(|&depth| !is_plain(depth)) else { return Ok(Verdict::Unconcerned) };

    let is_free = |schedule: &Clause| matches!(&*schedule.items().concat(), "auto" | "dynamic" | "guided");
    if COUNTING.iter().any(|clause| directive.has(clause)) || !directive.all("schedule").all(is_free) {
        return decline("another of its clauses depends on the collapsed iterations");
    }
    let mut bounds = nest[kept..].iter().flat_map(|(_, control)| &control.bounds).flat_map(|bound| text::names(bound));
    let is_index = |name: &str| nest.iter().any(|(_, control)| control.index == name);
    if bounds.any(|name| !is_index(name) && directive.lists(&["private", "reduction"], name))
        || directive.all("default").any(|default| default.squeezed() == "private")
    {
        return decline("the bounds of an inner loop would be read from a private copy that has no value");
    }
    let mut indices: Vec<_> = nest[kept..].iter().map(|(_, control)| control.index.clone()).collect();
    indices.retain(|index| !directive.lists(&["private"], index));
    if indices.iter().any(|index| directive.lists(&["firstprivate", "map", "reduction", "shared"], index)) {
        return decline("a clause lists the index of an inner loop");
    }
    if (directive.is("simd") || directive.is("loop")) && !indices.is_empty() {
        return decline("the index of an inner loop would lose its last value; make it `private`");
    }
    directive.remove(|clause| clause.name == "collapse");
    directive.add("collapse", None, Vec::from_iter((kept > 1).then(|| kept.to_string())).as_slice());
    directive.add("private", None, &indices);
    site.write(format!("only {kept} of the {} collapsed loops can be shared out; the rest run in order", nest.len()))
}

/// Whether OpenMP allows the nest. If not, flang's error is right.
fn is_canonical(nest: &[(&Loop, &Control)]) -> bool {
    let is_exit = |item: &Item| matches!(item, Item::Statement(statement) if is_action(statement, "exit"));
    let is_left_early = nest.last().is_some_and(|(innermost, _)| innermost.body.iter().any(is_exit));
    !is_left_early
        && (1..nest.len()).all(|depth| {
            let (around, bounds) = (nest[depth - 1].0, &nest[depth].1.bounds);
            let inner_bounds = || nest[depth..].iter().flat_map(|(_, control)| &control.bounds);
            let sets_bound = |statement: &str| {
                text::split_once(statement, '=')
                    .is_some_and(|(name, _)| inner_bounds().any(|bound| mentions(bound, name)))
            };
            let mut open_blocks = 0;
            let is_allowed = |item: &Item| match item {
                Item::Directive => false,
                Item::Loop(_) => open_blocks == 0,
                Item::Statement(statement) => {
                    open_blocks += blocks_opened(statement);
                    !sets_bound(statement) && !is_action(statement, "cycle") && !is_action(statement, "exit")
                }
            };
            let is_regular = |(_, outer): &(&Loop, &Control)| {
                bounds.iter().take(2).all(|bound| is_linear(bound, &outer.index))
                    && !bounds.iter().skip(2).any(|step| mentions(step, &outer.index))
            };
            around.body.iter().all(is_allowed) && nest[..depth].iter().all(is_regular)
        })
}

/// Whether the bound has the index at most once, and only adds to it and multiplies it.
fn is_linear(bound: &str, index: &str) -> bool {
    let terms = text::split(bound, '+').into_iter().flat_map(|term| text::split(term, '-'));
    let mut with_index = terms.filter(|term| mentions(term, index));
    let is_multiple = |term: &str| !term.contains("**") && text::split(term, '*').contains(&index);
    text::names(bound).filter(|&name| name == index).count() <= 1 && with_index.all(is_multiple)
}

/// 1 for a statement that opens a conditional block, and -1 for one that closes it.
fn blocks_opened(statement: &str) -> i32 {
    if text::split_once(statement, '=').is_some() {
        0
    } else if statement.starts_with("select") || (statement.starts_with("if(") && statement.ends_with(")then")) {
        1
    } else {
        -i32::from(statement.starts_with("endif") || statement.starts_with("endselect"))
    }
}

/// Whether the statement starts with the keyword, perhaps under `if`.
fn is_action(statement: &str, keyword: &str) -> bool {
    let action =
        statement.strip_prefix("if").and_then(|rest| text::split_once(rest, ')')).map_or(statement, |parts| parts.1);
    action.starts_with(keyword) && text::split_once(action, '=').is_none()
}

//! Several `defaultmap` clauses become one.
//!
//! A clause that repeats its category's default is left out. One that maps scalars makes each scalar that the construct
//! refers to, and that is in no clause, behave as if it were in a `map` clause of that type. So that clause is written.
//! flang tells which scalars those are: it names each when it is given `defaultmap(none: scalar)`.

use crate::flang::respell::{
    construct::last_line,
    directive::{Clause, Directive},
    site::{Outcome, Site, decline},
};
use std::io;

const CATEGORIES: [&str; 4] = ["aggregate", "allocatable", "pointer", "scalar"];
/// The clauses that take a variable out of the reach of `defaultmap`.
const LISTING: [&str; 6] = ["firstprivate", "has_device_addr", "is_device_ptr", "map", "private", "reduction"];
/// The other clauses that give the kernel no variable.
const ON_HOST: [&str; 9] =
    ["collapse", "defaultmap", "depend", "device", "if", "nowait", "num_teams", "num_threads", "thread_limit"];

pub fn apply(mut site: Site) -> Outcome {
    let clauses = site.directive.remove(|clause| clause.name == "defaultmap");
    let parts = |clause: &Clause| (clause.modifiers().unwrap_or_default(), clause.items().concat());
    let mut defaults: Vec<_> = clauses.iter().map(parts).collect();
    let count = |category: &&str| defaults.iter().filter(|(_, own)| own == category).count();
    if CATEGORIES.iter().filter(|category| count(category) == 1).count() < defaults.len() {
        return decline("its `defaultmap` clauses do not each have a category of their own");
    }
    defaults.retain(|(behaviour, category)| behaviour != "default" && (behaviour != "tofrom" || category == "scalar"));
    let mut remark = "a `defaultmap` that repeats the default is left out".to_owned();
    if defaults.len() > 1 {
        let is_map = |behaviour: &str| matches!(behaviour, "alloc" | "from" | "to" | "tofrom");
        let mut for_scalars =
            defaults.extract_if(.., |(behaviour, category)| category == "scalar" && is_map(behaviour));
        let behaviour = for_scalars.next().map(|(behaviour, _)| behaviour);
        drop(for_scalars);
        let Some(behaviour) = behaviour.filter(|_| defaults.len() == 1) else {
            return decline("only a `defaultmap` that maps scalars can be written as another clause");
        };
        let Some(scalars) = scalars_in_no_clause(&site)? else {
            return decline("flang cannot be relied on to name each scalar that this construct uses");
        };
        site.directive.add("map", Some(&behaviour), &scalars);
        remark = format!("`defaultmap({behaviour}: scalar)` is written as `map({behaviour}: {})`", scalars.join(", "));
    }
    for (behaviour, category) in defaults {
        site.directive.add("defaultmap", Some(&behaviour), &[category]);
    }
    site.write(remark)
}

/// flang overlooks the variables of nested constructs, of clauses, and of statement functions.
fn scalars_in_no_clause(site: &Site) -> io::Result<Option<Vec<String>>> {
    let is_known = |clause: &Clause| LISTING.contains(&&*clause.name) || ON_HOST.contains(&&*clause.name);
    let Some(end) = last_line(site.source, site.line) else { return Ok(None) };
    if !site.directive.clauses.iter().all(is_known)
        || site.flang.symbols(site.source)?.is_none_or(|symbols| symbols.contains("StmtFunction"))
    {
        return Ok(None);
    }
    // No directive stays but this one and its end, so that each error is about it.
    let (mut asked, mut directive) = (site.source.clone(), site.directive.clone());
    let is_own_end = |line: usize| {
        line == end && site.source.directive(line).is_some_and(|last| last.name == site.directive.end().name)
    };
    for (line, other) in site.source.directives(0..site.source.len()) {
        if !other.is("declare") && !is_own_end(line) {
            asked.clear(line);
        }
    }
    directive.add("defaultmap", Some("none"), &["scalar".into()]);
    asked.set(site.line, &directive);
    let mut scalars = Vec::new();
    if let Some(complaints) = site.flang.complaints(&asked)? {
        if complaints.is_empty() || !complaints.iter().all(|complaint| complaint.text.contains("DEFAULTMAP(NONE)")) {
            return Ok(None);
        }
        scalars.extend(complaints.iter().filter_map(|complaint| complaint.name()).map(String::from));
    }
    scalars.retain(|name| !site.directive.lists(&LISTING, name));
    scalars.sort();
    scalars.dedup();

    let is_covered = |item: &String| scalars.contains(item) || site.directive.lists(&LISTING, item);
    let adds_nothing = |nested: Directive| {
        nested.clauses.iter().all(|clause| match &*clause.name {
            "collapse" | "private" => true,
            "firstprivate" | "lastprivate" | "reduction" | "shared" => clause.items().iter().all(is_covered),
            _ => clause.argument.is_none(),
        })
    };
    let is_complete = site.source.directives(site.line + 1..end).all(|(_, nested)| adds_nothing(nested));
    Ok(is_complete.then_some(scalars))
}

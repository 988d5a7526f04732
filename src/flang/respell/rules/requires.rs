//! A requirement that an earlier directive of the file has made is left out.
//!
//! `requires` holds for the whole compilation unit, and only its first appearance must precede the device constructs.
//! But flang records it for each program unit. It writes a module's to the module's file, and gives the object those of
//! the first unit that is no module. So its symbols must show that neither has lost anything.

use crate::flang::respell::site::{Outcome, Site, Verdict, decline};

const UNIFIED_MEMORY: &str = "unified_shared_memory";

pub fn apply(mut site: Site) -> Outcome {
    let earlier: Vec<_> = site.source.directives(0..site.line).filter(|(_, other)| other.is("requires")).collect();
    let is_repeated = |name: &str| earlier.iter().any(|(_, other)| other.has(name));
    let repeated = site.directive.remove(|clause| clause.argument.is_none() && is_repeated(&clause.name));
    if repeated.is_empty() {
        return decline("no earlier directive of the file has this requirement");
    }
    let mut without = site.source.clone();
    if site.directive.clauses.is_empty() {
        without.clear(site.line);
    } else {
        without.set(site.line, &site.directive);
    }
    let Some((before, after)) = site.flang.symbols(site.source)?.zip(site.flang.symbols(&without)?) else {
        return decline("the file has other errors");
    };
    for requirement in repeated.iter().map(|clause| &*clause.name) {
        let (before, after) = (Holders::of(requirement, &before), Holders::of(requirement, &after));
        // An option gives the object unified memory, and `dynamic_allocators` only lifts a check. If no module has a
        // requirement, the earlier directive is in an earlier unit of the other kind.
        let is_in_object = after.others == before.others
            || before.modules == 0
            || matches!(requirement, UNIFIED_MEMORY | "dynamic_allocators");
        if after.modules < before.modules || !is_in_object {
            return decline("this unit uses no module that has the requirement, so flang would lose it");
        }
    }
    site.options.extend(repeated.iter().any(|clause| clause.name == UNIFIED_MEMORY).then_some("-fopenmp-force-usm"));
    *site.source = without;
    Ok(Verdict::Respelt("a requirement that the file has made before is left out".into()))
}

/// How many of flang's symbols have a requirement.
struct Holders {
    modules: usize,
    others: usize,
}

impl Holders {
    fn of(requirement: &str, symbols: &str) -> Self {
        let has_it =
            |line: &&str| line.split_once("OmpRequirements:").is_some_and(|(_, list)| list.contains(requirement));
        let modules = symbols.lines().filter(has_it).filter(|line| line.contains(": Module")).count();
        Self { modules, others: symbols.lines().filter(has_it).count() - modules }
    }
}

//! Several `defaultmap` clauses become one.
//!
//! A clause that repeats its category's default is left out. One that maps scalars makes each scalar that the construct
//! refers to, and that is in no clause, behave as if it were in a `map` clause of that type. So that clause is written.
//! flang tells which scalars those are: it names each when it is given `defaultmap(none: scalar)`.

use crate::flang::respell::{
    construct::{Loop, last_line, statements},
    directive::{Clause, Directive},
    site::{Outcome, Site, decline},
    text,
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
        let Some(scalars) = shared_of(&site, scalars, &behaviour) else {
            return decline("a scalar that flang names may be private or local here, and must then not be mapped");
        };
        site.directive.add("map", Some(&behaviour), &scalars);
        remark = match scalars.join(", ") {
            list if list.is_empty() => format!("`defaultmap({behaviour}: scalar)` is left out, as it maps nothing"),
            list => format!("`defaultmap({behaviour}: scalar)` is written as `map({behaviour}: {list})`"),
        };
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

/// flang goes by spelling. So it also names a variable that is private here, or whose name a component, a local variable
/// or an implied loop has. To copy that back would overwrite the host's. None if such names cannot be told from the rest.
fn shared_of(site: &Site, mut scalars: Vec<String>, behaviour: &str) -> Option<Vec<String>> {
    let end = last_line(site.source, site.line)?;
    let (own, body) = (&site.directive, site.line + 1..end + 1);
    let nested: Vec<_> = site.source.directives(body.clone()).filter(|(_, other)| !other.is_end()).collect();
    let statements = statements(site.source, body);
    if statements.iter().any(|statement| opens_scope(statement)) {
        return None;
    }
    let indices: Vec<_> = statements.iter().filter_map(|statement| Loop::index_of(statement)).collect();
    // The indices of a team's loops are private, but flang shares one that its directive maps.
    if own.is("parallel") || own.is("teams") {
        // `simd` and `loop` hand the last values of their own indices back.
        let lasting = if own.is("simd") || own.is("loop") { own.loop_count()? } else { 0 };
        let (lasting, private) = indices.split_at_checked(lasting)?;
        // An index that is private in a nested construct may be shared around it.
        let may_privatize = |other: &Directive| !matches!(other.name[..], ["atomic", ..] | ["barrier"] | ["critical"]);
        if nested.iter().any(|(_, other)| may_privatize(other)) && private.iter().any(|name| scalars.contains(name)) {
            return None;
        }
        scalars.retain(|name| lasting.contains(name) || !private.contains(name));
    }
    let may_be_private =
        |name: &String| nested.iter().any(|(_, other)| indices.contains(name) || other.lists(&["private"], name));
    let is_borrowed = |name: &String| statements.iter().any(|statement| borrows(statement, name));
    // What `tofrom` copies back is unchanged, unless the host has gone on meanwhile.
    let mut ends = site.source.directives(end..site.source.len().min(end + 2));
    let ends_late = own.has("nowait") || ends.any(|(_, other)| other.is_end() && other.has("nowait"));
    let overwrites = behaviour == "from" || (behaviour == "tofrom" && ends_late);
    (!overwrites || !scalars.iter().any(|name| may_be_private(name) || is_borrowed(name))).then_some(scalars)
}

/// Whether the statement starts a construct that can have names of its own.
fn opens_scope(statement: &str) -> bool {
    let has_selector = ["associate(", "selectrank(", "selecttype("].iter().any(|start| statement.starts_with(start));
    statement == "block" || (has_selector && statement.contains("=>"))
}

/// Whether the statement may have the name for a component, a keyword, or the index of an implied or concurrent loop.
fn borrows(statement: &str, name: &str) -> bool {
    statement.match_indices(name).any(|(at, _)| {
        let (before, after) = (&statement[..at], &statement[at + name.len()..]);
        let is_defined = after.starts_with('=') && !after.starts_with("==") && before.ends_with(['(', ',', ':']);
        is_defined || (before.ends_with('%') && !after.starts_with(text::is_in_name))
    })
}

//! A `target` that maps a variable of an enclosing construct's `private` or `shared` clause goes into `associate (x => x)`.
//!
//! OpenMP forbids only that one construct has the variable in both clauses, but flang marks the name for its whole scope.
//! The associate name is a new name for the storage that the thread has at that place, with the same type and bounds.
//! It is not allocatable, a pointer, optional or `declare target`, so such variables are left alone.

use crate::flang::respell::{
    construct::last_line,
    directive::Directive,
    site::{Outcome, Site, Verdict, decline},
    source::statement_line,
    text::{self, mentions},
};

const SHARING: [&str; 5] = ["firstprivate", "lastprivate", "linear", "private", "shared"];
/// What flang's listing says of a variable that is more than its storage.
const SPECIAL: [&str; 7] =
    ["ALLOCATABLE", "CrayPoint", "InCommonBlock", "InNamelist", "OPTIONAL", "POINTER", "VOLATILE"];

pub fn apply(site: Site) -> Outcome {
    let names = site.named();
    if site.directive.name != ["target"] || names.iter().any(|name| site.directive.lists(&SHARING, name)) {
        return Ok(Verdict::Unconcerned);
    }
    let Some(end) = last_line(site.source, site.line) else { return decline("it has no end directive") };
    if site.source.directives(site.line + 1..end).any(|(_, nested)| copies_implicitly(&nested)) {
        return decline("a construct within it may copy the variable, but would share an associate name");
    }
    let symbols = site.flang.symbols(site.source)?.unwrap_or_default();
    if symbols.contains("StmtFunction") {
        return decline("a statement function could use the variable by its old name");
    }
    let declarations: Vec<_> =
        site.source.directives(0..site.source.len()).filter(|(_, other)| other.is("declare")).collect();
    let is_declared = |name: &str| declarations.iter().any(|(_, other)| mentions(&other.to_string(), name));
    if names.iter().any(|name| !is_plain(&symbols, name) || is_declared(name)) {
        return decline("a variable of that name is more than a number or an array of numbers");
    }
    let pairs: Vec<_> = names.iter().map(|name| format!("{name} => {name}")).collect();
    let opening = format!("associate ({})", pairs.join(", "));
    site.source.surround(end, &[], &[statement_line("end associate")]);
    site.source.surround(site.line, &[statement_line(&opening)], &[]);
    Ok(Verdict::Respelt(format!("the construct is put in `{opening}`")))
}

/// Whether the construct can make a variable private that no clause lists.
fn copies_implicitly(directive: &Directive) -> bool {
    match directive.all("default").next() {
        Some(default) => default.squeezed().ends_with("private"),
        None => directive.is("task") || directive.is("taskloop"),
    }
}

/// The listing does not tell which scope the construct is in, so all variables of the name must be plain.
fn is_plain(symbols: &str, name: &str) -> bool {
    let is_own =
        |line: &&str| line.trim_start().strip_prefix(name).is_some_and(|rest| !rest.starts_with(text::is_in_name));
    // A `HostAssoc` repeats another line, and the listing has flang's own intrinsic procedures too.
    let is_variable = |line: &&str| !line.contains(": HostAssoc") && !line.contains(", INTRINSIC");
    let own: Vec<_> = symbols.lines().filter(is_own).filter(is_variable).collect();
    let is_numeric = |line: &str| {
        ["COMPLEX", "INTEGER", "LOGICAL", "REAL"].iter().any(|kind| line.contains(&format!(" type: {kind}(")))
    };
    !own.is_empty() && own.iter().all(|line| is_numeric(line) && !SPECIAL.iter().any(|word| line.contains(word)))
}

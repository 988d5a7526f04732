//! `target update` of a section with a stride becomes a loop of updates, one for each subscript of the triplet.
//!
//! The section is the elements of those subscripts, and an update assigns each element on its own. The directive waits
//! for its copies, as the loop does. With `nowait` or `depend` it would be one task, and the loop many.

use crate::flang::respell::{
    directive::{Clause, Directive},
    site::{Outcome, Site, Verdict, decline},
    source::{directive_line, statement_line},
    text::{self, mentions},
};
use std::io;

const INDEX: &str = "offload_subscript_";
/// What flang's listing says of a name that can stand for other storage, or for a function.
const ALIASES: [&str; 4] = ["AssocEntity", "CrayPointee", "(Function", "POINTER"];

/// A section with a stride.
struct Section {
    array: String,
    /// With an index in the place of each triplet that has a stride.
    subscripts: Vec<String>,
    /// Each such index, with its start, end and step. The first dimension comes first.
    loops: Vec<(String, String)>,
}

pub fn apply(mut site: Site) -> Outcome {
    if site.directive.name != ["target", "update"] {
        return Ok(Verdict::Unconcerned);
    }
    let motions = site.directive.remove(|clause| matches!(&*clause.name, "to" | "from"));
    let (mut each, mut strided) = (site.directive.clone(), Vec::new());
    for motion in &motions {
        let mut whole = motion.items();
        whole.retain(|item| Section::of(item).map(|section| strided.push((motion, section))).is_none());
        site.directive.add(&motion.name, motion.modifiers().as_deref(), &whole);
    }
    if strided.is_empty() {
        return Ok(Verdict::Unconcerned);
    }
    let is_plain = |motion: &Clause| motion.modifiers().is_none_or(|modifiers| !mentions(&modifiers, "iterator"));
    if !each.clauses.iter().all(|clause| matches!(&*clause.name, "device" | "if")) || !motions.iter().all(is_plain) {
        return decline("an update with `nowait`, `depend` or an iterator cannot become a loop");
    }
    if is_unsteady(&motions, &each, &strided) {
        return decline("its subscripts or clauses use an array that it copies back");
    }
    if strided.iter().any(|(motion, _)| motion.name == "from") && may_read_alias(&site, &motions, &each)? {
        return decline("its subscripts or clauses may reach, by another name, an array that it copies back");
    }

    let has_others = site.directive.clauses.len() > each.clauses.len();
    let condition = each.remove(|clause| clause.name == "if").pop().map(|clause| clause.items().concat());
    let mut lines: Vec<_> = strided.iter().flat_map(|(motion, section)| section.updates(motion, &each)).collect();
    if let Some(condition) = condition {
        lines.insert(0, statement_line(&format!("if ({condition}) then")));
        lines.push(statement_line("end if"));
    }
    // A `block` straight after a directive would be taken for all of that directive's construct.
    lines.insert(0, statement_line("continue"));
    if has_others {
        site.source.set(site.line, &site.directive);
    } else {
        site.source.clear(site.line);
    }
    site.source.surround(site.line, &lines, &[]);
    Ok(Verdict::Respelt("the update of a section with a stride is written as a loop, with a copy for each step".into()))
}

/// Whether a loop's copies could change an expression that is evaluated after them.
fn is_unsteady(motions: &[Clause], each: &Directive, strided: &[(&Clause, Section)]) -> bool {
    let mut changed = strided.iter().filter(|(motion, _)| motion.name == "from").map(|(_, section)| section);
    changed.any(|section| {
        let name =
            text::split(&section.array, '%').last().and_then(|part| text::names(part).next()).unwrap_or_default();
        // An inquiry reads no element.
        let inquiries = ["size", "lbound", "ubound"].map(|inquiry| format!("{inquiry}({}", section.array));
        let reads = |expression: &str| {
            mentions(&inquiries.iter().fold(expression.to_owned(), |rest, inquiry| rest.replace(inquiry, "(_")), name)
        };
        let mut items = motions.iter().flat_map(Clause::items);
        items.any(|item| item.split_once('(').is_some_and(|(_, rest)| reads(rest)))
            || each.clauses.iter().any(|clause| reads(&clause.squeezed()))
    })
}

/// Whether a subscript or a clause has a name that can stand for other storage, or for a function of the program's.
fn may_read_alias(site: &Site, motions: &[Clause], each: &Directive) -> io::Result<bool> {
    let items: Vec<_> = motions.iter().flat_map(Clause::items).collect();
    let subscripts = items.iter().filter_map(|item| item.split_once('(')).map(|(_, rest)| rest.to_owned());
    let expressions: Vec<_> = subscripts.chain(each.clauses.iter().map(Clause::squeezed)).collect();
    // `is_unsteady` has seen to the arrays themselves.
    let is_listed = |name: &str| items.iter().any(|item| mentions(item.split('(').next().unwrap_or_default(), name));
    let names: Vec<_> = expressions.iter().flat_map(|text| text::names(text)).filter(|name| !is_listed(name)).collect();
    if names.is_empty() {
        return Ok(false);
    }
    let Some(symbols) = site.flang.symbols(site.source)? else { return Ok(true) };
    let is_alias = |line: &str| {
        text::names(line).next().is_some_and(|name| names.contains(&name))
            && ALIASES.iter().any(|word| line.contains(word))
            && !line.contains("INTRINSIC")
    };
    let is_equivalence =
        |line: &str| line.contains("Equivalence Sets:") && names.iter().any(|name| mentions(line, name));
    Ok(symbols.lines().any(|line| is_alias(line) || is_equivalence(line)))
}

impl Section {
    fn of(item: &str) -> Option<Self> {
        let (array, subscripts) = text::last_parentheses(item)?;
        let mut section = Self { array: array.into(), subscripts: Vec::new(), loops: Vec::new() };
        for (subscript, dimension) in text::split(subscripts, ',').into_iter().zip(1..) {
            let bound = |given: &str, inquiry: &str| match given {
                "" => format!("{inquiry}({array}, {dimension}, 8)"),
                _ => given.to_owned(),
            };
            match text::split(subscript, ':')[..] {
                [start, end, step] if step != "1" => {
                    let index = format!("{INDEX}{dimension}");
                    section.subscripts.push(index.clone());
                    section
                        .loops
                        .push((index, format!("{}, {}, {step}", bound(start, "lbound"), bound(end, "ubound"))));
                }
                _ => section.subscripts.push(subscript.into()),
            }
        }
        (!section.loops.is_empty()).then_some(section)
    }

    /// The lines of the loops. `each` has the clauses that every update takes.
    fn updates(&self, motion: &Clause, each: &Directive) -> Vec<String> {
        let mut update = each.clone();
        let part = format!("{}({})", self.array, self.subscripts.join(", "));
        update.add(&motion.name, motion.modifiers().as_deref(), &[part]);
        let mut opening = vec!["block".to_owned(), "intrinsic lbound, ubound".to_owned()];
        opening.extend(self.loops.iter().map(|(index, _)| format!("integer(8) {index}")));
        opening.extend(self.loops.iter().rev().map(|(index, range)| format!("do {index} = {range}")));
        let closing = self.loops.iter().map(|_| "end do").chain(["end block"]).map(statement_line);
        opening.iter().map(|line| statement_line(line)).chain([directive_line(&update)]).chain(closing).collect()
    }
}

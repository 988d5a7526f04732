//! A `target parallel` that has tasks becomes a `target` around a `parallel`.
//!
//! That is how OpenMP defines the combined construct, and its rules say which of the two gets each clause. flang compiles
//! the combined form, but gives its tasks their own copies of variables that they should share. So a file that we
//! make compile would otherwise compute wrong values.

use crate::flang::respell::{
    construct::last_line,
    directive::{Clause, Directive},
    site::{Outcome, Site, Verdict},
    source::directive_line,
    text::is_name,
};

const FOR_TARGET: [&str; 8] =
    ["defaultmap", "depend", "device", "has_device_addr", "is_device_ptr", "map", "nowait", "thread_limit"];
const FOR_PARALLEL: [&str; 6] = ["default", "num_threads", "private", "proc_bind", "reduction", "shared"];

pub fn apply(site: Site) -> Outcome {
    let combined = &site.directive;
    let end = (combined.name == ["target", "parallel"]).then(|| last_line(site.source, site.line)).flatten();
    let has_tasks = |&end: &usize| {
        site.source.directives(site.line..end).any(|(_, nested)| nested.is("task") || nested.is("taskloop"))
    };
    let (Some(end), Some((target, parallel))) = (end.filter(has_tasks), split(combined)) else {
        return Ok(Verdict::Unconcerned);
    };
    // The end directive may have the `nowait`.
    let clauses = site.source.directive(end).map(|own| own.clauses).unwrap_or_default();
    site.source.set(end, &Directive { clauses, ..target.end() });
    site.source.surround(end, &[directive_line(&parallel.end())], &[]);
    site.source.set(site.line, &target);
    site.source.surround(site.line, &[], &[directive_line(&parallel)]);
    Ok(Verdict::Respelt("`target parallel` is written as two constructs, so that its tasks share its variables".into()))
}

fn split(combined: &Directive) -> Option<(Directive, Directive)> {
    let mut target = Directive { name: vec!["target"], clauses: Vec::new() };
    let mut parallel = Directive { name: vec!["parallel"], clauses: Vec::new() };
    let unmapped = |clause: &Clause| -> Vec<_> {
        clause.items().into_iter().filter(|item| !combined.lists(&["map"], item)).collect()
    };
    for clause in &combined.clauses {
        match (&*clause.name, clause.modifiers().as_deref()) {
            ("if", Some("target")) => target.clauses.push(clause.clone()),
            ("if", Some("parallel")) => parallel.clauses.push(clause.clone()),
            ("firstprivate", _) => {
                target.add("firstprivate", None, &unmapped(clause));
                parallel.clauses.push(clause.clone());
            }
            ("reduction", _) if !clause.items().iter().all(|item| is_name(item)) => return None,
            (name, _) if FOR_TARGET.contains(&name) => target.clauses.push(clause.clone()),
            (name, _) if FOR_PARALLEL.contains(&name) => parallel.clauses.push(clause.clone()),
            _ => return None,
        }
        if clause.name == "reduction" {
            target.add("map", Some("tofrom"), &unmapped(clause));
        }
    }
    Some((target, parallel))
}

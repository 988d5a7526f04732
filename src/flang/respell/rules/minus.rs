//! `reduction(-: x)` becomes `reduction(+: x)`.
//!
//! The table of implicit reduction identifiers gives both the initializer `omp_priv = 0` and the combiner
//! `omp_out = omp_in + omp_out`. A `declare reduction` could give `-` another meaning.

use crate::flang::respell::{
    directive::Clause,
    site::{Outcome, Site, Verdict, decline},
};

const CLAUSES: [&str; 3] = ["reduction", "in_reduction", "task_reduction"];

pub fn apply(mut site: Site) -> Outcome {
    let mut declarations = site.source.directives(0..site.source.len()).filter(|(_, other)| other.is("declare"));
    if declarations.any(|(_, other)| other.clauses.iter().any(|clause| before_minus(clause).is_some())) {
        return decline("the file declares a reduction for `-`");
    }
    drop(declarations);
    let mut verdict = Verdict::Unconcerned;
    for clause in &mut site.directive.clauses {
        if let Some(modifiers) = before_minus(clause) {
            *clause = Clause::listing(&clause.name, Some(&(modifiers + "+")), &clause.items());
            verdict = Verdict::Respelt("the reduction's `-` is written as `+`".into());
        }
    }
    site.source.set(site.line, &site.directive);
    Ok(verdict)
}

/// What stands before the operator, if that is `-`.
fn before_minus(clause: &Clause) -> Option<String> {
    Some(clause.modifiers().filter(|_| CLAUSES.contains(&&*clause.name))?.strip_suffix('-')?.into())
}

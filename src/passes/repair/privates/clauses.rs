//! Whether a firstprivate variable of a target is so by a clause, which only its directive tells.

use super::planner::{Planner, private_name};
use crate::{
    analysis::clauses::{candidates, listed_privates},
    diagnostic::Diagnostic,
    fortran::directive::Directive,
};
use dialects::omp::MapFlags;

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Firstprivate,
    /// It is in no clause, and an array would be mapped so.
    Mapped(MapFlags),
}

/// `position` is that of the private. It is an error if the source leaves a doubt.
pub fn sharing(planner: &mut Planner, position: usize) -> Sharing {
    let Some(directives) = planner.log.journal.directives.clone() else {
        return if planner.log.switch { Sharing::Mapped(default_flags(None)) } else { Sharing::Firstprivate };
    };
    let (program, target) = (planner.program, planner.list.target());
    let mut answers = candidates(program, target, &directives).into_iter().map(|directive| {
        let default = directive.default_for_arrays();
        if position < listed_privates(program, target, directive) || default == Some("firstprivate") {
            Sharing::Firstprivate
        } else {
            Sharing::Mapped(default_flags(default))
        }
    });
    if let Some(answer) = answers.next().filter(|&first| answers.all(|other| other == first)) {
        return answer;
    }
    let name = private_name(target.privates()[position].symbol);
    let error = Diagnostic::error(target.op().location(), format!("cannot tell whether '{name}' is firstprivate here"));
    planner.log.say(error.help("several targets have this line; give each its own, or list the variable in `map`"));
    Sharing::Firstprivate
}

/// How the target maps an array that is in no clause. None if the source is not at hand, or leaves a doubt.
pub fn flags_for_arrays(planner: &Planner) -> Option<MapFlags> {
    let Some(directives) = &planner.log.journal.directives else {
        return planner.log.switch.then(|| default_flags(None));
    };
    let mut defaults =
        candidates(planner.program, planner.list.target(), directives).into_iter().map(Directive::default_for_arrays);
    let default = defaults.next().filter(|&first| defaults.all(|other| other == first))?;
    (default != Some("firstprivate")).then(|| default_flags(default))
}

fn default_flags(behaviour: Option<&str>) -> MapFlags {
    MapFlags::IMPLICIT
        | match behaviour {
            Some("alloc" | "storage") => MapFlags::IMPLICIT,
            Some("to") => MapFlags::TO,
            Some("from") => MapFlags::FROM,
            Some("present") => MapFlags::PRESENT,
            _ => MapFlags::TOFROM,
        }
}

//! Whether a firstprivate variable of a target is so by a clause, which only its directive tells.
//!
//! flang puts the variables that clauses list before those that it has privatized itself. So it is enough to count
//! the items, whatever names they go by.

use super::planner::{Planner, private_name};
use crate::{
    diagnostic::Diagnostic,
    fortran::{
        copies::{built_from, copied_from},
        directive::{Directive, is_same_line},
    },
    program::place::leading_pointer,
};
use dialects::{ir::Position, omp::MapFlags};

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
    let mut answers = candidates(planner, &directives).into_iter().map(|directive| {
        let default = directive.default_for_arrays();
        if position < listed_privates(planner, directive) || default == Some("firstprivate") {
            Sharing::Firstprivate
        } else {
            Sharing::Mapped(default_flags(default))
        }
    });
    if let Some(answer) = answers.next().filter(|&first| answers.all(|other| other == first)) {
        return answer;
    }
    let target = planner.list.target();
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
    let mut defaults = candidates(planner, directives).into_iter().map(Directive::default_for_arrays);
    let default = defaults.next().filter(|&first| defaults.all(|other| other == first))?;
    (default != Some("firstprivate")).then(|| default_flags(default))
}

/// The directives that may be the target's.
fn candidates<'d>(planner: &Planner, directives: &'d [(Position, Directive)]) -> Vec<&'d Directive> {
    let target = planner.list.target();
    let own = target.op().location().position();
    let is_here = |at: &Position| own.as_ref().is_some_and(|own| is_same_line(own, at));
    let kernels = directives.iter().filter(|(_, directive)| directive.starts_kernel());
    let here: Vec<_> = kernels.clone().filter(|(at, _)| is_here(at)).map(|(_, directive)| directive).collect();
    match here.len() {
        0 => kernels.map(|(_, directive)| directive).collect(),
        1 => here,
        count => {
            let mut targets: Vec<_> = planner.program.kernels().into_iter().map(|(target, _)| target.op()).collect();
            targets.retain(|op| op.location().position().as_ref().is_some_and(is_here));
            let rank = targets.iter().position(|&op| op == target.op()).filter(|_| targets.len() == count);
            rank.map_or(here.clone(), |rank| vec![here[rank]])
        }
    }
}

/// The position after the last private that a `firstprivate` clause of the directive accounts for.
fn listed_privates(planner: &Planner, directive: &Directive) -> usize {
    let (program, list) = (planner.program, planner.list);
    let roots = list.target().privates().into_iter().enumerate().filter_map(|(position, private)| {
        program.privatizer(private.symbol)?.copy()?;
        let address =
            leading_pointer(private.original).map(|address| built_from(copied_from(address)).unwrap_or(address));
        Some((position, address.map(|address| program.place(address).root)))
    });
    let (mut roots, mut end) = (roots.peekable(), 0);
    for item in directive.firstprivates() {
        let Some((position, root)) = roots.next() else { break };
        end = position + 1;
        // The members of a common block lie in one global.
        while let Some((position, _)) = roots.next_if(|&(_, next)| item.starts_with('/') && next == root) {
            end = position + 1;
        }
    }
    end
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

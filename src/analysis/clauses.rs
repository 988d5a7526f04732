//! Which of a target's private variables a clause lists, which only its directive tells.
//!
//! flang puts the variables that clauses list before those that it has privatized itself. So it is enough to count
//! the items, whatever names they go by.

use crate::{
    fortran::{
        copies::{built_from, copied_from},
        directive::{Directive, is_same_line},
    },
    program::{Program, place::leading_pointer},
};
use dialects::{ir::Position, omp::Target};

/// The directives that may be the target's.
pub fn candidates<'d, 'm>(
    program: &Program<'m>,
    target: Target<'m>,
    directives: &'d [(Position, Directive)],
) -> Vec<&'d Directive> {
    let own = target.op().location().position();
    let is_here = |at: &Position| own.as_ref().is_some_and(|own| is_same_line(own, at));
    let kernels = directives.iter().filter(|(_, directive)| directive.starts_kernel());
    let here: Vec<_> = kernels.clone().filter(|(at, _)| is_here(at)).map(|(_, directive)| directive).collect();
    match here.len() {
        0 => kernels.map(|(_, directive)| directive).collect(),
        1 => here,
        count => {
            let mut targets: Vec<_> = program.kernels().into_iter().map(|(target, _)| target.op()).collect();
            targets.retain(|op| op.location().position().as_ref().is_some_and(is_here));
            let rank = targets.iter().position(|&op| op == target.op()).filter(|_| targets.len() == count);
            rank.map_or(here.clone(), |rank| vec![here[rank]])
        }
    }
}

/// The position after the last private that a `firstprivate` clause of the directive accounts for.
pub fn listed_privates<'m>(program: &Program<'m>, target: Target<'m>, directive: &Directive) -> usize {
    let roots = target.privates().into_iter().enumerate().filter_map(|(position, private)| {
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

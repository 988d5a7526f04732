//! The map-clause passes.
//!
//! They edit the host module alone. The device module is compiled apart, and each parent entry of a
//! target is a parameter of its kernel, so parents keep their number and order. Members are not
//! parameters, and may come and go.

pub mod depend;
pub mod merge;
pub mod narrow;
pub mod trim;
pub mod unused;

use super::{Log, PREPARED};
use crate::analysis::{Program, entries::MapList};
use dialects::omp::Construct;

fn is_target(construct: Construct) -> bool {
    construct.as_target().is_some()
}

/// The map lists of the targets that still have their own addresses. Once a variable has moved to
/// the heap, nothing shows which other entries name it.
fn unprepared_targets<'m>(program: &Program<'m>, log: &mut Log) -> Vec<MapList<'m>> {
    let lists = log.regular_map_lists(program, is_target).into_iter();
    let (prepared, others) = lists.partition::<Vec<_>, _>(|list| list.construct.op().is_marked(PREPARED));
    for list in prepared {
        log.declined(list.construct, None, "it must run before the privatization pass");
    }
    others
}

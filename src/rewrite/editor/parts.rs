//! Parts that flang does not make.

use super::list::Editor;
use crate::model::{
    entry::{BY_ADDRESS, Entry},
    variable::Variable,
};
use dialects::{
    ir::Builder,
    omp::{MapFlags, MapInfo},
};

/// A new part for the bytes of `data`, which is what a descriptor describes. It must come after that among the parts.
///
/// It counts no reference, and copies whenever the block that it lies in is new, or about to go. Unlike `data`, it
/// does nothing to the pointer.
pub fn by_address<'m>(builder: Builder<'_, 'm>, data: &Entry<'m>, flags: MapFlags) -> Entry<'m> {
    let (rewriter, base) = (builder.rewriter(), data.base(builder));
    let mut bounds = data.info.bounds();
    if bounds.is_empty() {
        bounds.push(builder.bounds(builder.constant(64, 0), builder.constant(64, 1)));
    }
    bounds[0] = builder.bounds_unless(builder.is_null(base), bounds[0]);
    let info = builder.clone_map(data.info);
    info.set_addresses(rewriter, base, None);
    info.set_bounds(rewriter, &bounds);
    info.set_flags(rewriter, flags);
    rewriter.mark(info.op(), BY_ADDRESS);
    data.behind(&Entry::apart(info))
}

impl<'m> Editor<'_, 'm> {
    /// Makes an owned variable a container of the bytes from the start of `first` to the end of `last`. No path can
    /// come before that of the one, or after that of the other.
    pub fn set_room(&mut self, variable: &mut Variable<'m>, first: MapInfo<'m>, last: MapInfo<'m>) {
        let [first, last] = [(first, -1), (last, i32::MAX.into())]
            .map(|(info, field)| Entry { path: vec![field], ..Entry::apart(info) });
        let parts = [first].into_iter().chain(variable.members.iter().cloned()).chain([last]).collect();
        self.set_parts(variable, parts);
        variable.parent.info.set_partial(self.rewriter);
    }
}

//! flang maps the original of a firstprivate string as if each string were one character long. The
//! kernel then reads past what it was given. These are the repairs.

use crate::analysis::{Program, entries::Group};
use crate::fortran::{descriptor::Described, descriptor::described_size};
use dialects::ir::{Rewriter, Type};

/// The attribute on a map whose bounds have been repaired.
const MARK: &str = "offload_opt.whole_strings";

#[derive(Clone, Copy)]
pub enum Repair<'m> {
    /// A short string that is captured by copy gets this type.
    Widen(Type<'m>),
    /// The data of a descriptor gets bounds in bytes, taken from the descriptor.
    Measure,
}

impl<'m> Repair<'m> {
    pub fn of(program: &Program<'m>, group: &Group<'m>) -> Option<Self> {
        let (parent, layout) = (group.parent.info, &program.layout);
        let privatizer = group.privatizers.first().filter(|privatizer| privatizer.copy().is_some())?;
        if parent.is_by_copy() {
            let size = layout.size(privatizer.ty())?;
            let is_cut = layout.size(parent.var_type())? < size && size <= layout.pointer_size();
            return is_cut.then_some(Self::Widen(privatizer.ty()));
        }
        // A privatizer without `dealloc` is that of a pointer, whose target need not be contiguous.
        let data =
            group.described().filter(|_| parent.var_type().is_descriptor() && privatizer.dealloc().is_some())?.info;
        (data.var_type().integer_width() == Some(8) && !data.op().is_marked(MARK)).then_some(Self::Measure)
    }

    /// The group must be owned.
    pub fn apply(self, rewriter: &Rewriter<'m>, group: &Group<'m>) {
        let parent = group.parent.info;
        match (self, group.described()) {
            (Self::Widen(ty), _) => parent.set_scalar_type(rewriter, ty),
            (Self::Measure, Some(data)) => {
                let builder = rewriter.before(data.info.op());
                let size = described_size(builder, parent.var_ptr(), parent.var_type());
                data.info.set_bounds(rewriter, &[builder.bounds(builder.constant(64, 0), size)]);
                rewriter.mark(data.info.op(), MARK);
            }
            (Self::Measure, None) => unreachable!("the repair was planned for a descriptor"),
        }
    }
}

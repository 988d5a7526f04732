//! The `use_device_addr` and `use_device_ptr` clauses of `target data`.

use super::{Construct, ConstructKind, MapInfo};
use crate::ir::{Block, Rewriter, Value};
use crate::schema::Segment;

/// In the order of their block arguments, which are all that a `target data` has.
const CLAUSES: [Segment; 2] = [Segment::UseDeviceAddrVars, Segment::UseDevicePtrVars];

/// An item of either clause. A member of an item is one too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceUse<'m> {
    pub info: MapInfo<'m>,
    /// What the body calls it.
    pub argument: Value<'m>,
    /// Whether the clause is `use_device_ptr`.
    pub is_pointer: bool,
}

impl<'m> Construct<'m> {
    /// Gives each item of the two clauses whose address is `old` a map of its own, with the address `new`.
    pub fn redirect_device_uses(self, rewriter: &Rewriter<'m>, old: Value<'m>, new: Value<'m>) {
        if self.kind() != ConstructKind::Data {
            return;
        }
        for index in CLAUSES.into_iter().flat_map(|clause| self.op().segment_range(clause)) {
            if let Some(info) = MapInfo::defining(self.op().operand(index)).filter(|info| info.var_ptr() == old) {
                let own = rewriter.before(self.op()).clone_map(info);
                own.set_addresses(rewriter, new, info.var_ptr_ptr());
                rewriter.set_operand(self.op(), index, own.value());
            }
        }
    }

    /// Those items that are maps.
    pub fn device_uses(self) -> Vec<DeviceUse<'m>> {
        let items = self.device_operands().into_iter().filter_map(|(clause, operand, argument)| {
            let is_pointer = clause == Segment::UseDevicePtrVars;
            Some(DeviceUse { info: MapInfo::defining(operand)?, argument, is_pointer })
        });
        items.collect()
    }

    /// Removes the item that the body calls `argument`, which must be unused.
    pub fn remove_device_use(self, rewriter: &Rewriter<'m>, argument: Value<'m>) {
        let mut kept = self.device_operands();
        kept.retain(|&(.., other)| other != argument);
        rewriter.erase_argument(argument);
        for clause in CLAUSES {
            let operands: Vec<_> = kept.iter().filter(|item| item.0 == clause).map(|item| item.1).collect();
            rewriter.set_segment(self.op(), clause, &operands);
        }
    }

    fn device_operands(self) -> Vec<(Segment, Value<'m>, Value<'m>)> {
        let arguments = self.body().and_then(|body| body.entry()).into_iter().flat_map(Block::arguments);
        let of_clause = |clause| self.op().segment(clause).into_iter().map(move |operand| (clause, operand));
        let operands = CLAUSES.into_iter().flat_map(of_clause);
        operands.zip(arguments).map(|((clause, operand), argument)| (clause, operand, argument)).collect()
    }
}

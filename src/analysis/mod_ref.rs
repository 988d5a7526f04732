//! Whether an operation may read or write some storage: its [effect](super::effects), seen through
//! [aliases](super::alias) and [summaries](super::calls). The answer errs towards "may".

use super::{
    Facts,
    alias::Storage,
    calls::Behaviour,
    effects::{Callee, Effect},
};
use dialects::{
    ir::{Op, Value},
    omp::Construct,
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ModRef: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
    }
}

impl<'m> Facts<'m> {
    /// For `op` itself, without the operations in its regions.
    pub fn mod_ref(&self, op: Op<'m>, storage: Storage<'m>) -> ModRef {
        let aliases = self.aliases();
        let (behaviour, knows_names) = match self.effect(op) {
            Effect::Frame => return ModRef::empty(),
            Effect::Access(access) => {
                let meets = |address: Value<'m>| aliases.may_alias(aliases.at(address), storage);
                return ModRef::new(access.reads.is_some_and(meets), access.writes.is_some_and(meets));
            }
            Effect::Call(callee) => (self.summaries().of_callee(callee), !matches!(callee, Callee::Library(_))),
            Effect::Unknown => (Behaviour::all(), true),
        };
        let calls_back = behaviour.contains(Behaviour::CALLS_BACK);
        let is_named = (knows_names || calls_back) && aliases.may_alias(aliases.unknown(), storage);
        let mut pointers = op.operands().filter(|operand| operand.ty().may_hold_pointer());
        if !is_named && !pointers.any(|pointer| aliases.may_lead_to(aliases.at(pointer), storage)) {
            return ModRef::empty();
        }
        if calls_back {
            return ModRef::all();
        }
        ModRef::new(behaviour.contains(Behaviour::READS), behaviour.contains(Behaviour::WRITES))
    }

    /// Whether the body of a `target data` may write to the storage. The runtime keeps the host's pointers as
    /// they are, so the constructs in the body do not count.
    pub fn body_may_change(&self, region: Construct<'m>, storage: Storage<'m>) -> bool {
        let acts_itself = |op: &Op| !op.has_regions() && Construct::cast(*op).is_none();
        let mut ops = region.op().descendants().into_iter().filter(acts_itself);
        ops.any(|op| self.mod_ref(op, storage).contains(ModRef::WRITES))
    }
}

impl ModRef {
    fn new(reads: bool, writes: bool) -> Self {
        let mut answer = Self::empty();
        answer.set(Self::READS, reads);
        answer.set(Self::WRITES, writes);
        answer
    }
}

//! Finds races between deferred constructs and the host. The model runs a deferred construct at
//! once, which gives the only right values as long as nothing unordered conflicts with it.

use super::{Access, Checked, Effect, memory::BlockId, require};
use crate::syntax::{Dependence, VariableId};

/// What a `depend` clause names: a variable, in one activation of its procedure. Two names for one
/// storage are taken not to order anything, which can only reject a routine.
pub type Token = (VariableId, usize);

#[derive(Default)]
pub(super) struct Task {
    pub depends: Vec<(Dependence, Token)>,
    pub accesses: Vec<Access>,
    /// The blocks whose values it took at its launch.
    pub captured: Vec<BlockId>,
}

/// The deferred constructs that nothing has waited for, in the order of their launch.
#[derive(Default)]
pub(super) struct Pending(Vec<Task>);

impl Pending {
    /// Checks a task against all that may run beside it. One that is not deferred ends those that
    /// it depends on.
    pub fn launch(&mut self, task: Task, is_deferred: bool) -> Checked {
        let mut is_before = vec![false; self.0.len()];
        let mut later = vec![&task];
        for (index, earlier) in self.0.iter().enumerate().rev() {
            if later.iter().any(|later| later.depends_on(earlier)) {
                is_before[index] = true;
                later.push(earlier);
            } else {
                require(!task.conflicts_with(earlier), "a deferred construct is in a race")?;
            }
        }
        if is_deferred {
            self.0.push(task);
        } else {
            let mut is_before = is_before.into_iter();
            self.0.retain(|_| is_before.next() == Some(false));
        }
        Ok(())
    }

    pub fn wait(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn uses(&self, block: BlockId) -> bool {
        self.0.iter().flat_map(|task| &task.accesses).any(|access| access.block == block)
    }

    pub fn has_captured(&self, block: BlockId) -> bool {
        self.0.iter().any(|task| task.captured.contains(&block))
    }
}

impl Task {
    fn depends_on(&self, earlier: &Task) -> bool {
        for (kind, token) in &self.depends {
            for (earlier_kind, earlier_token) in &earlier.depends {
                if token == earlier_token && (*kind != Dependence::In || *earlier_kind != Dependence::In) {
                    return true;
                }
            }
        }
        false
    }

    fn conflicts_with(&self, other: &Task) -> bool {
        for ours in &self.accesses {
            for theirs in &other.accesses {
                if ours.block == theirs.block && (ours.effect != Effect::Read || theirs.effect != Effect::Read) {
                    return true;
                }
            }
        }
        false
    }
}

//! How the operations of the dialect start tasks and wait for them.

use crate::{
    ir::{Block, Builder, Op, Rewriter, Type, Value},
    llvm::Function,
    schema::{Segment, attr, op},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tasking {
    /// Waits for the children of the current task.
    Taskwait,
    /// Waits for every task of the team.
    Barrier,
    /// A worksharing construct that ends in a barrier.
    EndsInBarrier,
    /// `parallel` or `teams`: new implicit tasks, which end in a barrier of their own.
    Team,
    /// At its end it waits for all tasks that began inside it.
    Group,
    /// The region is the body of a new task.
    Task,
}

impl Tasking {
    /// None for an operation that neither starts a host task nor waits.
    pub fn of(op: Op) -> Option<Self> {
        Some(match op.name_bytes() {
            op::OMP_TASKWAIT => Self::Taskwait,
            op::OMP_BARRIER => Self::Barrier,
            op::OMP_SINGLE | op::OMP_SECTIONS | op::OMP_WSLOOP | op::OMP_WORKSHARE if !op.is_marked(attr::NOWAIT) => {
                Self::EndsInBarrier
            }
            op::OMP_PARALLEL | op::OMP_TEAMS => Self::Team,
            op::OMP_TASKGROUP => Self::Group,
            op::OMP_TASKLOOP if !op.is_marked(attr::NOGROUP) => Self::Group,
            op::OMP_TASK | op::OMP_TASKLOOP => Self::Task,
            _ => return None,
        })
    }
}

impl Op<'_> {
    /// Whether the operation runs its region many times.
    pub fn is_loop(self) -> bool {
        matches!(self.name_bytes(), op::OMP_LOOP_NEST | op::SCF_FOR | op::SCF_WHILE | op::SCF_PARALLEL)
    }

    pub fn is_parallel(self) -> bool {
        self.is(op::OMP_PARALLEL)
    }

    /// Whether this is a `parallel` with an `if` clause.
    pub fn is_conditional_parallel(self) -> bool {
        self.is_parallel() && !self.segment_range(Segment::IfExpr).is_empty()
    }

    pub fn is_critical(self) -> bool {
        self.is(op::OMP_CRITICAL)
    }

    pub fn is_flush(self) -> bool {
        self.is(op::OMP_FLUSH)
    }

    /// Whether this is a `simd`, whose loop the thread that meets it runs alone.
    pub fn is_simd(self) -> bool {
        self.is(op::OMP_SIMD)
    }

    /// Whether this is an `omp.task` with an `if` or `final` clause, which may keep it from being
    /// deferred.
    pub fn is_conditional_task(self) -> bool {
        self.is(op::OMP_TASK)
            && !(self.segment_range(Segment::Final).is_empty() && self.segment_range(Segment::IfExpr).is_empty())
    }
}

impl<'m> Op<'m> {
    /// The variables whose values a `single` hands to the other threads.
    pub fn copyprivates(self) -> Vec<Value<'m>> {
        self.segment(Segment::CopyprivateVars)
    }

    pub fn remove_copyprivates(self, rewriter: &Rewriter<'m>) {
        rewriter.set_segment(self, Segment::CopyprivateVars, &[]);
        rewriter.remove_attribute(self, attr::COPYPRIVATE_SYMS);
    }

    /// The type of the variable, if this is an `atomic update`.
    pub fn atomically_updated(self) -> Option<Type<'m>> {
        self.is(op::OMP_ATOMIC_UPDATE).then(|| self.region(0).entry()?.arguments().next())?.map(Value::ty)
    }
}

/// The address that an atomic write or update changes.
pub fn atomic_destination(op: Op<'_>) -> Option<Value<'_>> {
    matches!(op.name_bytes(), op::OMP_ATOMIC_UPDATE | op::OMP_ATOMIC_WRITE).then(|| op.operand(0))
}

/// Whether control leaves the region of an `omp` operation here.
pub fn ends_region(op: Op) -> bool {
    matches!(op.name_bytes(), op::OMP_TERMINATOR | op::OMP_YIELD)
}

impl<'m> Builder<'_, 'm> {
    /// Defines the name of a `critical`.
    pub fn declare_critical(self, name: &str) -> Op<'m> {
        self.op(op::OMP_CRITICAL_DECLARE).attribute(attr::SYM_NAME, self.rewriter.string(name)).build()
    }

    /// A `critical` of that name, around what `body` builds.
    pub fn critical(self, name: &str, body: impl FnOnce(Builder<'_, 'm>)) {
        let op = self.op(op::OMP_CRITICAL).attribute(attr::NAME, self.rewriter.symbol(name)).region().build();
        let inside = self.rewriter.at_end(self.rewriter.append_block(op.region(0), &[], self.location), self.location);
        body(inside);
        inside.op(op::OMP_TERMINATOR).build();
    }

    pub fn barrier(self) {
        self.op(op::OMP_BARRIER).build();
    }

    pub fn flush(self) {
        self.op(op::OMP_FLUSH).build();
    }
}

impl<'m> Rewriter<'m> {
    /// Room for one object in the frame of the thread or task that runs `op`, for as long as that lasts.
    pub fn frame_slot(&self, op: Op<'m>, ty: Type<'m>) -> Value<'m> {
        // A taskloop can hold nothing but its loop, whose body is then the task's.
        let has_frame = |owner: Op| match Tasking::of(owner) {
            Some(Tasking::Team | Tasking::Task) => !owner.is(op::OMP_TASKLOOP),
            _ => {
                Function::cast(owner).is_some()
                    || (owner.is_loop() && owner.ancestors().any(|op| op.is(op::OMP_TASKLOOP)))
            }
        };
        let owner = op.ancestors().find(|&owner| has_frame(owner));
        let first = owner.and_then(|owner| owner.region(0).entry()).and_then(Block::first);
        self.before(first.unwrap_or(op)).alloca(ty)
    }
}

//! The constructs that share work among teams and threads.

use crate::{
    ir::{Op, Rewriter, Use, Value, view},
    llvm::Instruction,
    schema::{Segment, attr, op, spelling},
};

view!(
    /// A league of teams.
    Teams = op::OMP_TEAMS
);

impl<'m> Teams<'m> {
    pub fn condition(self) -> Option<Value<'m>> {
        self.0.segment(Segment::IfExpr).pop()
    }

    /// The upper bound of `num_teams`.
    pub fn count(self) -> Option<Value<'m>> {
        self.0.segment(Segment::NumTeamsUpper).pop()
    }

    pub fn thread_limit(self) -> Option<Value<'m>> {
        self.0.segment(Segment::ThreadLimit).pop()
    }

    pub fn set_thread_limit(self, rewriter: &Rewriter<'m>, limit: Value<'m>) {
        rewriter.set_segment(self.0, Segment::ThreadLimit, &[limit]);
    }

    /// The `distribute` around each use of its reductions' variables, with no repeats. None stands for uses in none.
    /// If there is just one, LLVM makes the reductions that loop's.
    pub fn reducing_loops(self) -> Vec<Option<Op<'m>>> {
        let uses = super::reduction::reductions(self.0).into_iter().flat_map(|(copy, _)| copy.uses());
        let users = uses.map(|used| used.op).filter(|&user| !matches!(Instruction::of(user), Instruction::Debug));
        let mut loops: Vec<_> = users.map(|user| user.ancestors().find(|outer| outer.is(op::OMP_DISTRIBUTE))).collect();
        loops.dedup();
        loops
    }
}

/// The values of `num_teams` and `thread_limit` on a `teams`, or of `num_threads` on a `parallel`.
pub fn counts(op: Op<'_>) -> Vec<Use<'_>> {
    let clauses: &[_] = match op.name_bytes() {
        op::OMP_TEAMS => &[Segment::NumTeamsLower, Segment::NumTeamsUpper, Segment::ThreadLimit],
        op::OMP_PARALLEL => &[Segment::NumThreads],
        _ => &[],
    };
    clauses.iter().flat_map(|&clause| op.segment_range(clause)).map(|index| Use { op, index }).collect()
}

view!(Simd = op::OMP_SIMD);

impl<'m> Simd<'m> {
    /// Replaces an item of its `reduction` clause.
    pub fn set_reduced(self, rewriter: &Rewriter<'m>, position: usize, original: Value<'m>) {
        let index = self.0.segment_range(Segment::ReductionVars).nth(position).expect("the item exists");
        rewriter.set_operand(self.0, index, original);
    }

    /// Gives it `safelen(1)`, and drops the clauses that would overrule that.
    pub fn allow_one_lane(self, rewriter: &Rewriter<'m>) {
        rewriter.mark_with(self.0, attr::SAFELEN, 1);
        for name in [attr::SIMDLEN, attr::ORDER, attr::ORDER_MOD] {
            rewriter.remove_attribute(self.0, name);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Also `auto`, and no clause at all.
    Static,
    Dynamic,
    Guided,
    Runtime,
}

/// A `distribute`, a `do`, or the two as one.
#[derive(Clone, Copy, Debug)]
pub struct SharedLoop<'m> {
    outermost: Op<'m>,
    among_teams: Option<Op<'m>>,
    among_threads: Option<Op<'m>>,
}

impl<'m> SharedLoop<'m> {
    /// None for the inner one of two.
    pub fn cast(outermost: Op<'m>) -> Option<Self> {
        if outermost.is(op::OMP_DISTRIBUTE) {
            let among_threads = outermost.region(0).entry()?.first().filter(|inner| inner.is(op::OMP_WSLOOP));
            return Some(Self { outermost, among_teams: Some(outermost), among_threads });
        }
        let is_alone = outermost.is(op::OMP_WSLOOP) && !outermost.parent()?.is(op::OMP_DISTRIBUTE);
        is_alone.then_some(Self { outermost, among_teams: None, among_threads: Some(outermost) })
    }

    pub fn op(self) -> Op<'m> {
        self.outermost
    }

    /// The first operation of an iteration.
    pub fn first_of_body(self) -> Op<'m> {
        let mut inward = std::iter::successors(Some(self.outermost), |op| op.regions().next()?.entry()?.first());
        inward.find(|op| op.is(op::OMP_LOOP_NEST)).and_then(|_| inward.next()).expect("the verifier requires a loop")
    }

    pub fn is_among_threads(self) -> bool {
        self.among_threads.is_some()
    }

    /// Whether it is a `distribute parallel do`, whose parent is then the parallel region.
    pub fn is_combined(self) -> bool {
        self.among_teams.is_some() && self.among_threads.is_some()
    }

    pub fn schedule(self) -> Schedule {
        let kind = self.among_threads.and_then(|op| op.attribute(attr::SCHEDULE_KIND));
        match kind.map(|kind| kind.to_string()).as_deref() {
            Some(spelling::SCHEDULE_DYNAMIC) => Schedule::Dynamic,
            Some(spelling::SCHEDULE_GUIDED) => Schedule::Guided,
            Some(spelling::SCHEDULE_RUNTIME) => Schedule::Runtime,
            _ => Schedule::Static,
        }
    }

    /// The chunk of `schedule`.
    pub fn chunk(self) -> Option<Value<'m>> {
        self.among_threads?.segment(Segment::ScheduleChunk).pop()
    }

    /// The chunk of `dist_schedule`.
    pub fn team_chunk(self) -> Option<Value<'m>> {
        self.among_teams?.segment(Segment::DistScheduleChunkSize).pop()
    }

    /// Whether it has a `dist_schedule`, with a chunk or without.
    pub fn has_team_schedule(self) -> bool {
        self.among_teams.is_some_and(|op| op.is_marked(attr::DIST_SCHEDULE_STATIC))
    }

    /// Whether it has `schedule(auto)`.
    pub fn has_automatic_schedule(self) -> bool {
        let kind = self.among_threads.and_then(|op| op.attribute(attr::SCHEDULE_KIND));
        kind.is_some_and(|kind| kind.to_string() == spelling::SCHEDULE_AUTO)
    }

    pub fn remove_team_schedule(self, rewriter: &Rewriter<'m>) {
        if let Some(distribute) = self.among_teams {
            rewriter.set_segment(distribute, Segment::DistScheduleChunkSize, &[]);
            rewriter.remove_attribute(distribute, attr::DIST_SCHEDULE_STATIC);
        }
    }

    /// Makes the kind of its `schedule` dynamic, and keeps the chunk.
    pub fn set_dynamic(self, rewriter: &Rewriter<'m>) {
        if let Some(shared) = self.among_threads {
            rewriter.set_attribute(shared, attr::SCHEDULE_KIND, rewriter.parse_attribute(spelling::SCHEDULE_DYNAMIC));
        }
    }

    pub fn is_ordered(self) -> bool {
        self.among_threads.is_some_and(|op| op.is_marked(attr::ORDERED))
    }

    pub fn is_nowait(self) -> bool {
        self.among_threads.is_some_and(|op| op.is_marked(attr::NOWAIT))
    }

    /// Whether it is the last thing in a parallel region.
    pub fn ends_parallel(self) -> bool {
        let is_last = self.outermost.next().is_some_and(super::tasking::ends_region);
        is_last && self.outermost.parent().is_some_and(|parent| parent.is(op::OMP_PARALLEL))
    }
}

//! `omp-cpu-privates`: gives a kernel's teams and threads on a CPU the scalars that they have on a GPU.
//!
//! ```text
//! omp.target private(%t) {          omp.target private(%t) {
//!   omp.teams {               =>      omp.teams {
//!                                       %own = llvm.alloca; copy %t to %own
//!     llvm.store %x, %t                 llvm.store %x, %own
//! ```
//!
//! A GPU runs the whole kernel once for each team, or each thread, so three things work there that would
//! race here:
//!
//! - A scalar in no clause, or firstprivate on the target, is each team's own. Nothing follows `teams` in a
//!   kernel, and only atomics order the accesses of two teams. So without those, no sound program can tell.
//! - Where the kernel is one shared loop that does not synchronize, such a scalar is each thread's own. Real
//!   programs rely on that for their temporaries. A thread can tell only by a race with another's store.
//! - flang gives the team the variable of a `do` inside `teams loop`, and the temporaries of its body, and then
//!   shares the loop among threads. Each thread gets [its own](team_locals).
//!
//! The host's version of a kernel needs the same. Under stock flang, LLVM happens to keep such temporaries in
//! registers. Delayed privatization gives them all one alias tag, so they stay in memory, where even the lanes
//! of one thread's `simd` loop overwrite each other's. Where the threads must go on sharing, [`rereads`] prevents that.
//! On the host the kernel itself may need a copy too: see [`fallback`].

mod fallback;
mod rereads;
mod scalars;
mod team_locals;

use crate::{
    analysis::Facts,
    kernel_edit::loan::Loan,
    program::Program,
    rewrite::{
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter, Type, Use, Value},
    llvm::Instruction,
    omp::{self, SharedLoop, Target, Teams},
};
use rereads::Rereads;
use scalars::{OwnCopy, assigned, first_in, is_undeclared, may_be_absent, outlives_kernel, own_scalars, uses_inside};

pub static PASS: Definition = Definition {
    name: "omp-cpu-privates",
    summary: "Give a kernel's teams and threads, on the host or the CPU device, the scalars that they have on a GPU",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| {
        drive(Rereads, rewriter, log);
        drive(Copies(|facts, _| copies_inside(facts)), rewriter, log);
        drive(Copies(fallback::copies), rewriter, log);
    }),
};

/// Makes the copies that its function plans.
struct Copies<'m>(fn(&Facts<'m>, &Log) -> Vec<OwnCopy<'m>>);

impl<'m> Pass<'m> for Copies<'m> {
    type Plan = OwnCopy<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<OwnCopy<'m>> {
        self.0(facts, log).into_iter().filter(|copy| !may_be_absent(facts, copy.original)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, copy: OwnCopy<'m>) {
        if outlives_kernel(copy.original) && !omp::is_device_module(program.module) {
            let OwnCopy { original, ty, start, uses, .. } = copy;
            return Loan { original, ty, start, uses }.apply(program, rewriter);
        }
        let builder = rewriter.before(copy.start);
        let own = builder.alloca(copy.ty);
        if copy.has_value {
            builder.store(builder.load(copy.ty, copy.original), own);
        }
        let own = is_undeclared(copy.original).map_or(own, |is_private| builder.select(is_private, own, copy.original));
        for used in copy.uses {
            rewriter.set_operand(used.op, used.index, own);
        }
    }
}

/// The copies of teams and of threads.
fn copies_inside<'m>(facts: &Facts<'m>) -> Vec<OwnCopy<'m>> {
    if omp::is_gpu_module(facts.module) {
        return Vec::new();
    }
    let mut copies = Vec::new();
    for (target, _) in facts.kernels() {
        let mut scalars = own_scalars(facts, target);
        if let Some(only) = OnlyLoop::of(facts, target) {
            let for_threads: Vec<_> = scalars.iter().filter_map(|&(scalar, ty)| only.copy(facts, scalar, ty)).collect();
            scalars.retain(|&(scalar, _)| for_threads.iter().all(|copy| copy.original != scalar));
            copies.extend(for_threads);
        }
        for teams in target.body().all_ops().into_iter().filter_map(Teams::cast) {
            copies.extend(scalars.iter().filter_map(|&(scalar, ty)| copy_for_team(teams, scalar, ty)));
            copies.extend(team_locals::copies_for_threads(facts, teams));
        }
    }
    copies
}

/// The loop of a kernel that has no other, and in which no thread can wait for another.
struct OnlyLoop<'m> {
    nest: Op<'m>,
    parallel: Op<'m>,
}

impl<'m> OnlyLoop<'m> {
    fn of(facts: &Facts<'m>, target: Target<'m>) -> Option<Self> {
        let ops = target.body().all_ops();
        let [nest] = ops.iter().copied().filter(|op| op.is_loop()).collect::<Vec<_>>()[..] else { return None };
        let around: Vec<_> = nest.ancestors().take_while(|&op| op != target.op()).collect();
        let is_parallel = |&op: &Op| omp::Tasking::of(op) == Some(omp::Tasking::Team) && Teams::cast(op).is_none();
        let runs_once = around.iter().all(|&op| omp::spreads_work(op) && !facts.is_in_loop(op));
        let parallel = around.iter().copied().find(is_parallel)?;
        let waits = ops.iter().any(|&op| op != nest && !around.contains(&op) && facts.may_wait(op));
        (runs_once && !waits).then_some(Self { nest, parallel })
    }

    /// None unless the loop assigns the scalar, and nothing looks at it afterwards.
    fn copy(&self, facts: &Facts<'m>, original: Value<'m>, ty: Type<'m>) -> Option<OwnCopy<'m>> {
        let uses = uses_inside(self.nest, original);
        let is_assigned = uses.iter().any(|used| assigned(used.op, original).is_some());
        let is_blind_to_copy = |used: &Use<'m>| match Instruction::of(used.op) {
            Instruction::Debug => true,
            Instruction::Load { .. } if facts.dominates(used.op, self.nest) => true,
            _ => is_plain(used.op, original) && used.op.is_inside(self.nest),
        };
        let start = first_in(self.parallel).filter(|_| is_assigned && original.uses().iter().all(is_blind_to_copy))?;
        Some(OwnCopy { original, ty, has_value: true, start, uses })
    }
}

fn copy_for_team<'m>(teams: Teams<'m>, original: Value<'m>, ty: Type<'m>) -> Option<OwnCopy<'m>> {
    let uses = uses_inside(teams.op(), original);
    let is_assigned = uses.iter().any(|used| assigned(used.op, original).is_some());
    // An address that goes anywhere else could reach an atomic.
    let is_clause = |op| omp::Tasking::of(op).is_some() || SharedLoop::cast(op).is_some() || is_wrapped(op);
    if !is_assigned || !uses.iter().all(|used| is_plain(used.op, original) || is_clause(used.op)) {
        return None;
    }
    Some(OwnCopy { original, ty, has_value: true, start: first_in(teams.op())?, uses })
}

/// Whether the operation reads or assigns the variable, or lends it to a call.
fn is_plain<'m>(op: Op<'m>, variable: Value<'m>) -> bool {
    match Instruction::of(op) {
        Instruction::Load { .. } | Instruction::Call(_) | Instruction::Debug => true,
        Instruction::Store { value, .. } => value != variable,
        _ => false,
    }
}

/// Whether the operation is the inner construct of a shared loop.
fn is_wrapped(op: Op) -> bool {
    op.has_regions() && op.parent().and_then(SharedLoop::cast).is_some()
}

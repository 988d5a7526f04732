//! `omp-repair-gpu-serial-code`: the serial code beside a kernel's one parallel loop runs once.
//!
//! ```text
//! omp.target {                    omp.target {
//!   llvm.store %x, %mapped          llvm.store %x, %mapped
//!                           =>      omp.flush
//!   omp.parallel { ... }            omp.parallel { ... }
//! ```
//!
//! LLVM 22 takes most kernels with one parallel region for SPMD: every thread runs all of it, and has its own copy of
//! each variable. Another OpenMP operation beside the region makes the kernel generic, with one thread for the serial
//! code. A flush is the cheapest, and the start of a region implies one anyway.
//!
//! SPMD is faster, so a kernel keeps it where no right program can tell: its serial code changes only the team's
//! [variables](team), and no thread needs a value that the loop of another has left in those.

mod team;

use crate::{
    analysis::{
        Facts,
        calls::Behaviour,
        effects::{Callee, Effect},
        solver::Solver,
    },
    fortran::functions::Role,
    program::Program,
    rewrite::{
        log::Log,
        marks::SAME_IN_EACH_THREAD,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Block, Op, Region, Rewriter},
    llvm::{Instruction, constant_integer},
    omp::{self, SharedLoop, Target, Tasking, Teams},
};
use team::{Touch, Variables};

pub static PASS: Definition = Definition {
    name: "omp-repair-gpu-serial-code",
    summary: "Run the serial code beside a GPU kernel's one parallel loop once, and not on every thread",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(SerialCode, rewriter, log)),
};

struct SerialCode;

impl<'m> Pass<'m> for SerialCode {
    /// The parallel region.
    type Plan = Op<'m>;

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<Op<'m>> {
        if !omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        let kernels = facts.module.descendants().into_iter().filter_map(Target::cast).filter_map(Kernel::of);
        kernels.filter(|kernel| kernel.needs_main_thread(facts)).map(|kernel| kernel.parallel).collect()
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, parallel: Op<'m>) {
        rewriter.before(parallel).flush();
    }
}

/// A kernel that LLVM may take for SPMD.
struct Kernel<'m> {
    target: Target<'m>,
    parallel: Op<'m>,
    /// All that is outside the region.
    serial: Vec<Op<'m>>,
    /// Whether the region is that of a `distribute parallel do`.
    is_combined: bool,
    /// Whether the region is one shared loop, with no other construct before or after it.
    is_one_loop: bool,
}

impl<'m> Kernel<'m> {
    fn of(target: Target<'m>) -> Option<Self> {
        let mut serial = target.body().all_ops();
        let parallel = serial.iter().copied().find(|op| op.is_parallel())?;
        serial.retain(|&op| op != parallel && !op.is_inside(parallel));
        let inside = parallel.regions().flat_map(Region::blocks).flat_map(Block::ops);
        let constructs: Vec<_> = inside.filter(|&op| op.has_regions() || Tasking::of(op).is_some()).collect();
        let shared = constructs.first().copied().and_then(SharedLoop::cast).filter(|_| constructs.len() == 1);
        let (is_combined, is_one_loop) = (shared.is_some_and(SharedLoop::is_combined), shared.is_some());
        let is_generic = serial.iter().any(|op| op.is_parallel() || op.is_flush());
        (!is_generic).then_some(Self { target, parallel, serial, is_combined, is_one_loop })
    }

    fn needs_main_thread(&self, facts: &Facts<'m>) -> bool {
        let variables = Variables::of(self.target, &self.serial);
        self.serial.iter().any(|&op| !may_repeat(facts, &variables, op))
            || variables.touches().any(|touches| self.passes_value(facts, &touches))
    }

    /// Whether one thread may need what another has put into a variable. To do that inside one run of the loop
    /// takes an atomic, or a construct such as `critical`, which may be in a routine that the loop calls.
    fn passes_value(&self, facts: &Facts<'m>, touches: &[Touch<'m>]) -> bool {
        let (inside, outside): (Vec<_>, Vec<_>) =
            touches.iter().partition(|touch| touch.op == self.parallel || touch.op.is_inside(self.parallel));
        let writes: Vec<&Touch> = inside.iter().copied().filter(|touch| touch.writes).collect();
        let is_ordered = |touch: &&Touch| {
            let mut around = std::iter::once(touch.op).chain(touch.op.ancestors());
            around.any(|op| op.is_critical() || omp::atomic_destination(op).is_some())
        };
        let repeats = || {
            let around = std::iter::once(self.parallel).chain(self.parallel.ancestors());
            around.take_while(|&op| op != self.target.op()).any(|op| facts.is_in_loop(op))
        };
        // The loop is all there is to a combined construct. flang gives the team some of each thread's temporaries.
        let is_read_later = || !self.is_combined && (outside.iter().any(|touch: &&Touch| touch.reads) || repeats());
        let takes_turns = || {
            let may_see_other =
                |touch: &&Touch<'m>| reads_in_turn(facts, touch) && self.may_come_first(facts, touch.op, &writes);
            inside.iter().any(may_see_other) && self.parallel.descendants().into_iter().any(|op| may_wait(facts, op))
        };
        // A barrier may lie between a write and a read.
        let has_phases = !self.is_one_loop && inside.iter().any(|touch| touch.reads);
        let may_count_elsewhere = || {
            outside.iter().any(|touch: &&Touch| self.starts_counter(touch))
                && writes.iter().any(|touch| is_unseen(facts, touch.op))
        };
        writes.iter().any(is_ordered)
            || may_count_elsewhere()
            || (!writes.is_empty() && (has_phases || is_read_later() || takes_turns()))
    }

    /// Whether the program's own serial code gives the variable a number. A temporary needs none.
    fn starts_counter(&self, touch: &Touch<'m>) -> bool {
        let Instruction::Store { value, address } = Instruction::of(touch.op) else { return false };
        let is_in_teams = |op: Op| op.ancestors().any(|outer| Teams::cast(outer).is_some());
        // Outside the teams, a kernel also takes its parameters apart.
        let is_own = is_in_teams(touch.op)
            || (!is_in_teams(self.parallel) && constant_integer(value).is_some() && address.as_argument().is_some());
        touch.writes && is_own && !value.ty().may_hold_pointer()
    }

    /// Whether a thread can reach `op` from the start of the region before it has made any of the `writes`.
    fn may_come_first(&self, facts: &Facts<'m>, op: Op<'m>, writes: &[&Touch<'m>]) -> bool {
        let mut earlier = Solver::starting_at([op]);
        while let Some((op, ())) = earlier.next() {
            if op == self.parallel {
                return true;
            }
            let block = op.block().expect("it is inside the region");
            let mut before = Vec::from_iter(op.previous());
            if before.is_empty() {
                before.extend(facts.flow_around(block).predecessors(block).filter_map(Block::terminator));
                before.extend(block.parent().filter(|_| block.region().and_then(Region::entry) == Some(block)));
            }
            earlier.reach(before.into_iter().filter(|&op| writes.iter().all(|write| write.op != op)));
        }
        false
    }
}

fn is_unseen<'m>(facts: &Facts<'m>, op: Op<'m>) -> bool {
    facts.calls_own_function(op)
        && matches!(facts.effect(op), Effect::Call(callee) if facts.summaries().of_callee(callee) == Behaviour::all())
}

/// Any other variable that goes to a routine which we cannot see is taken for a temporary, as programs rely on that.
fn reads_in_turn<'m>(facts: &Facts<'m>, touch: &Touch<'m>) -> bool {
    match facts.effect(touch.op) {
        Effect::Call(callee) => facts.summaries().of_callee(callee) != Behaviour::all() && may_wait(facts, touch.op),
        Effect::Access(_) => touch.reads,
        Effect::Frame | Effect::Unknown => false,
    }
}

fn may_wait<'m>(facts: &Facts<'m>, op: Op<'m>) -> bool {
    !omp::spreads_work(op) && !op.is_loop() && facts.may_wait(op)
}

/// Whether it makes no difference that every thread runs the operation.
fn may_repeat<'m>(facts: &Facts<'m>, variables: &Variables<'m>, op: Op<'m>) -> bool {
    let takes_address = || op.operands().any(|operand| operand.ty().may_hold_pointer());
    match facts.effect(op) {
        _ if op.is_marked(SAME_IN_EACH_THREAD) => true,
        Effect::Frame => true,
        Effect::Access(access) => access.writes.is_none_or(|address| variables.hold(facts, address)),
        Effect::Call(Callee::Library(known)) => matches!(known.role, Role::Allocates | Role::Frees) || !takes_address(),
        Effect::Call(callee) => Behaviour::READS.contains(facts.summaries().of_callee(callee)),
        Effect::Unknown => omp::spreads_work(op) || op.is_loop() || op.is_stack_mark() || !takes_address(),
    }
}

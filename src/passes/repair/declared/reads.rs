//! `omp-repair-declared-reads`: a launch reads the device's value of a scalar that turns out to be `declare target`.
//!
//! ```text
//! %value = llvm.load @gain {device_value}    =>    %value = llvm.load read_declared(@gain, is it declared?)
//! ```
//!
//! `omp-repair-declared-scalars` has marked the loads. The call comes only now, so that no pass between the two takes
//! it for code of the host's that may touch data.

use super::entries;
use crate::{
    analysis::Facts,
    program::{Program, place::Root},
    rewrite::{
        helpers::Helper,
        log::Log,
        marks::DEVICE_VALUE,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::Global,
    omp::{Construct, Target},
};

pub static PASS: Definition = Definition {
    name: "omp-repair-declared-reads",
    summary: "Read the device's value of a declare target scalar of another file, for a launch",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Reads, rewriter, log)),
};

struct Reads;

struct Read<'m> {
    load: Op<'m>,
    global: Global<'m>,
    size: u64,
    launch: Construct<'m>,
}

impl<'m> Pass<'m> for Reads {
    type Plan = Read<'m>;

    fn plan(&mut self, facts: &Facts<'m>, _: &mut Log) -> Vec<Read<'m>> {
        let mut reads = Vec::new();
        for launch in facts.host_constructs().into_iter().filter(|construct| construct.as_target().is_some()) {
            let earlier = std::iter::successors(launch.op().previous(), |op| op.previous());
            for load in earlier.take_while(|&op| Target::cast(op).is_none()).filter(|op| op.is_marked(DEVICE_VALUE)) {
                let Root::Global(symbol) = facts.place(load.operand(0)).root else { continue };
                let found = facts.global(symbol).zip(facts.layout.size(load.result().ty()));
                reads.extend(found.map(|(global, size)| Read { load, global, size, launch }));
            }
        }
        reads
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, read: Read<'m>) {
        let (builder, spare) = (rewriter.before(read.load), rewriter.frame_slot(read.load, read.load.result().ty()));
        let is_declared = entries::is_declared(program, builder, read.global);
        let arguments = [is_declared, read.load.operand(0), spare, builder.constant(64, read.size as i64)];
        let source = Helper::ReadDeclared.call_for(program, builder, read.launch, &arguments);
        rewriter.set_operand(read.load, 0, source.expect("it has a result"));
    }
}

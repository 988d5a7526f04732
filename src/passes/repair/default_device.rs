//! `omp-repair-default-device`: `target data` ends on the device where it began.
//!
//! Without a `device` clause, LLVM asks for the default device at the start and again at the end. If the body has
//! chosen another, the data stays on the first and never comes back. So a region whose body may do that reads the
//! default once, into a clause.

use crate::{
    analysis::Facts,
    program::Program,
    rewrite::{
        codes::Action,
        helpers::Helper,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Op, Rewriter, Walk},
    llvm::{Call, Function},
    omp::{self, Construct, ConstructKind, Target},
};
use rustc_hash::FxHashSet;

pub static PASS: Definition = Definition {
    name: "omp-repair-default-device",
    summary: "End a target data region on the device where it began",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(DefaultDevice, rewriter, log)),
};

struct DefaultDevice;

impl<'m> Pass<'m> for DefaultDevice {
    type Plan = Construct<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Construct<'m>> {
        let mut regions = if omp::has_offload_targets(facts.module) { facts.host_constructs() } else { Vec::new() };
        regions.retain(|region| {
            region.kind() == ConstructKind::Data && region.device().is_none() && may_choose_device(facts, region.op())
        });
        regions.iter().for_each(|&region| log.did(region, None, Action::FixedDevice));
        regions
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, region: Construct<'m>) {
        let device = Helper::CurrentDevice.call(program, rewriter.before(region.op()), &[]);
        region.set_device(rewriter, device.expect("it has a result"));
    }
}

/// Whether the host's code in `region` can come to a function that we cannot see.
fn may_choose_device<'m>(program: &Program<'m>, region: Op<'m>) -> bool {
    let (mut pending, mut seen, mut may) = (vec![region], FxHashSet::<Function>::default(), false);
    while let Some(code) = pending.pop().filter(|_| !may) {
        code.walk(&mut |op| {
            let name = Call::cast(op).and_then(Call::callee);
            if program.calls_own_function(op) && !name.is_some_and(keeps_default) {
                match name.and_then(|name| program.function(name)).filter(|callee| callee.body().entry().is_some()) {
                    Some(callee) => pending.extend(seen.insert(callee).then(|| callee.op())),
                    None => may = true,
                }
            }
            if Target::cast(op).is_some() { Walk::Skip } else { Walk::Enter }
        });
    }
    may
}

/// libomp's entry points leave the default device alone, and our helpers put it back.
fn keeps_default(function: &str) -> bool {
    function.starts_with("__kmpc_") || function.starts_with(native::prefix())
}

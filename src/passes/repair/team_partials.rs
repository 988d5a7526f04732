//! `omp-repair-team-partials`: each team has its own partial result of a reduction that is not one `distribute`'s.
//!
//! ```text
//! omp.teams reduction(@add %x -> %all) {       omp.teams reduction(@add %x -> %all) {
//!   omp.distribute { ... %all ... }              %own = llvm.alloca; init
//!   omp.distribute { ... %all ... }      =>      omp.distribute { ... %own ... }
//! }                                              omp.distribute { ... %own ... }
//!                                                lock; %all = add(%all, %own); unlock
//! ```
//!
//! LLVM 22 makes `%all` once, before the teams start, and combines it with `%x` after they have ended. On a CPU all
//! teams would race on it.

use crate::{
    analysis::Facts,
    program::Program,
    rewrite::{
        codes::Action,
        helpers::Helper,
        log::Log,
        outline::{Callee, yields},
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Builder, Region, Rewriter, Value},
    omp::{self, Reducer, Teams},
};
use rustc_hash::FxHashMap;

pub static PASS: Definition = Definition {
    name: "omp-repair-team-partials",
    summary: "Give each team on a CPU its own partial result of a reduction",
    stage: Stage::OnRequest,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Partials, rewriter, log)),
};

/// The attribute on a league whose teams have their own partial results.
const HAS_PARTIALS: &str = "offload_opt.has_partials";

struct Partials;

impl<'m> Pass<'m> for Partials {
    type Plan = Teams<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Teams<'m>> {
        if omp::is_gpu_module(facts.module) {
            return Vec::new();
        }
        let leagues = facts.module.descendants().into_iter().filter_map(Teams::cast);
        let races = |teams: &Teams| !matches!(teams.reducing_loops()[..], [] | [Some(_)]);
        let leagues = leagues.filter(|teams| races(teams) && !teams.op().is_marked(HAS_PARTIALS));
        leagues.inspect(|teams| log.did_inside(teams.op(), None, Action::TeamPartials)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, teams: Teams<'m>) {
        rewriter.mark(teams.op(), HAS_PARTIALS);
        for (all, name) in omp::reductions(teams.op()) {
            let reducer = program.symbols.get(name).and_then(Reducer::cast).expect("the verifier has found it");
            separate(program, rewriter, teams, all, reducer, name);
        }
    }
}

fn separate<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    teams: Teams<'m>,
    all: Value<'m>,
    reducer: Reducer<'m>,
    name: &str,
) {
    let ty = reducer.ty();
    let mut outline =
        |region, role, result| Callee::outline(program, rewriter, &format!("{name}_{role}"), region, result);
    let (init, combiner) =
        (outline(reducer.init(), "init", Some(ty)), outline(reducer.combiner(), "combine", Some(ty)));
    let cleanup = reducer.cleanup().map(|region| outline(region, "cleanup", None));

    let first = all.as_argument().and_then(|(entry, _)| entry.first()).expect("a region has an end");
    let (uses, start) = (all.uses(), rewriter.before(first));
    let own = match reducer.alloc() {
        Some(alloc) => init.call(start, &[all, inline(start, alloc)]).expect("it has a result"),
        None => {
            let own = start.alloca(ty);
            start.store(init.call(start, &[start.load(ty, all)]).expect("it has a result"), own);
            own
        }
    };
    uses.iter().for_each(|used| rewriter.set_operand(used.op, used.index, own));

    for end in teams.op().regions().flat_map(yields).collect::<Vec<_>>() {
        let end = rewriter.before(end);
        let passed = |address| if reducer.alloc().is_some() { address } else { end.load(ty, address) };
        Helper::LockReductions.call(program, end, &[]);
        let combined = combiner.call(end, &[passed(all), passed(own)]).expect("it has a result");
        if reducer.alloc().is_none() {
            end.store(combined, all);
        }
        Helper::UnlockReductions.call(program, end, &[]);
        if let Some(cleanup) = &cleanup {
            cleanup.call(end, &[passed(own)]);
        }
    }
}

/// Copies the code of a region of one block and no arguments, and returns what it yields.
fn inline<'m>(builder: Builder<'_, 'm>, region: Region<'m>) -> Value<'m> {
    let mut copies = FxHashMap::default();
    for op in region.all_ops() {
        let operands: Vec<_> = op.operands().map(|operand| copies[&operand]).collect();
        if omp::ends_region(op) {
            return operands[0];
        }
        copies.insert(op.result(), builder.clone_with(op, &operands));
    }
    unreachable!("a region has an end")
}

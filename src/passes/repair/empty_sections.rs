//! `omp-repair-empty-sections`: a section with constant bounds and no elements maps none.
//!
//! flang prints an error for `a(1:0)`, drops the bounds from that dimension on, and goes on with the rest. The name of
//! the map ends in the range, and that is all that is left of it.

use crate::{
    analysis::Facts,
    model::{entry::descriptor_of_data, variable::Variable},
    program::Program,
    rewrite::{
        codes::Action,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{ir::Rewriter, llvm::constant_integer, omp::MapInfo};
use std::iter::successors;

pub static PASS: Definition = Definition {
    name: "omp-repair-empty-sections",
    summary: "Map nothing of a section with constant bounds and no elements",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(EmptySections, rewriter, log)),
};

struct EmptySections;

impl<'m> Pass<'m> for EmptySections {
    type Plan = MapInfo<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<MapInfo<'m>> {
        let mut maps = Vec::new();
        for list in log.map_lists(facts, |_| true) {
            for (name, info) in list.variables.iter().flat_map(empty_sections) {
                log.did(list.construct, Some(name), Action::EmptySection);
                maps.push(info);
            }
        }
        maps
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, info: MapInfo<'m>) {
        let fixed_rank = successors(info.var_type().as_array(), |(_, inner)| inner.as_array()).count();
        let rank = descriptor_of_data(info).map_or(fixed_rank, |descriptor| descriptor.rank());
        let builder = rewriter.before(info.op());
        let zero = builder.constant(64, 0);
        info.set_bounds(rewriter, &vec![builder.bounds(zero, zero); rank.max(1)]);
    }
}

fn empty_sections<'m>(variable: &Variable<'m>) -> Vec<(&'m str, MapInfo<'m>)> {
    let is_repaired =
        |info: MapInfo| info.bounds().iter().any(|one| one.upper().and_then(constant_integer) == Some(-1));
    let data = variable.entries().enumerate().filter(|(_, entry)| !variable.is_descriptor(entry));
    let named = data.filter_map(|(position, entry)| Some((variable.spelling(position)?, entry.info)));
    named.filter(|&(name, info)| ends_in_empty_range(name) == Some(true) && !is_repaired(info)).collect()
}

fn ends_in_empty_range(name: &str) -> Option<bool> {
    let (lower, upper) = name.strip_suffix(')')?.rsplit(['(', ',']).next()?.split_once(':')?;
    Some(upper.parse::<i64>().ok()? < lower.parse().ok()?)
}

//! `omp-repair-extents`: a section with a scalar subscript starts at the element that it names.
//!
//! ```text
//! map(a(:, j, k))    omp.map.bounds lower_bound(%j) upper_bound(%j) extent(%one)      becomes extent(%ny)
//! ```
//!
//! flang gives the dimension of a scalar subscript an extent of 1. The start of the section is computed from the
//! extents, so each later subscript counts too little. The true extent is in the map's type, or in its descriptor,
//! or is the ratio of two strides.

use crate::{
    analysis::Facts,
    fortran::descriptor::Descriptor,
    model::{entry::descriptor_of_data, strided::Strided},
    program::Program,
    rewrite::{
        codes::Action,
        log::Log,
        pass::{Body, Definition, Pass, Stage, drive},
    },
};
use dialects::{
    ir::{Builder, Rewriter, Value},
    llvm::{Arithmetic, constant_integer},
    omp::{self, Bounds, Construct, MapInfo},
};
use std::iter::successors;

pub static PASS: Definition = Definition {
    name: "omp-repair-extents",
    summary: "Start a section with a scalar subscript at the element that it names",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| drive(Extents, rewriter, log)),
};

struct Extents;

enum Extent<'m> {
    Fixed(u64),
    /// The strides of the dimension and of the next.
    Ratio(Value<'m>, Value<'m>),
    Described(Descriptor<'m>),
}

impl<'m> Pass<'m> for Extents {
    /// The dimensions to repair.
    type Plan = (MapInfo<'m>, Vec<(usize, Extent<'m>)>);

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Self::Plan> {
        if omp::is_device_module(facts.module) {
            return Vec::new();
        }
        let maps = facts.module.descendants().into_iter().filter_map(MapInfo::cast);
        let mut plans: Vec<_> = maps.map(|info| (info, true_extents(facts, info))).collect();
        plans.retain(|(_, extents)| !extents.is_empty());
        for (info, _) in &plans {
            let users: Vec<_> = info.value().uses().into_iter().map(|one| one.op).collect();
            let name = info.name().or_else(|| users.iter().find_map(|&user| MapInfo::cast(user)?.name()));
            for construct in users.into_iter().filter_map(Construct::cast) {
                log.did(construct, name, Action::TrueExtent);
            }
        }
        plans
    }

    fn apply(&mut self, _: &mut Program<'m>, rewriter: &Rewriter<'m>, (info, extents): Self::Plan) {
        let (builder, mut bounds) = (rewriter.before(info.op()), info.bounds());
        for (dimension, extent) in extents {
            let extent = extent.compute(builder, dimension);
            // The maps of other arrays may share the bounds.
            bounds[dimension] = Bounds::cast(builder.clone_op(bounds[dimension].op())).expect("it is a copy");
            bounds[dimension].set_extent(rewriter, extent);
        }
        info.set_bounds(rewriter, &bounds);
    }
}

fn true_extents<'m>(program: &Program<'m>, info: MapInfo<'m>) -> Vec<(usize, Extent<'m>)> {
    let bounds = info.bounds();
    let moves_start = |later: &Bounds| later.lower().and_then(constant_integer) != Some(0);
    // The extents of a dummy or a pointer that has gaps do not tell how far its elements lie apart.
    let may_have_gaps = bounds.iter().any(|&one| has_one_element(one))
        && Strided::of(program, info).is_some_and(|array| !array.is_of_dense_array);
    let is_wrong = |own: Bounds| has_scalar_subscript(own) || (may_have_gaps && own.byte_stride().is_some());
    let matters = |&at: &usize| is_wrong(bounds[at]) && bounds[at + 1..].iter().any(moves_start);
    (0..bounds.len()).filter(matters).filter_map(|at| Some((at, Extent::of(info, &bounds, at)?))).collect()
}

fn has_scalar_subscript(bounds: Bounds) -> bool {
    let is_one = |extent: Value| extent.ty().integer_width() == Some(64) && constant_integer(extent) == Some(1);
    bounds.extent().is_some_and(is_one) && has_one_element(bounds)
}

fn has_one_element(bounds: Bounds) -> bool {
    let constant = |end: Option<Value>| end.and_then(constant_integer);
    bounds.lower() == bounds.upper()
        || constant(bounds.lower()).is_some_and(|lower| constant(bounds.upper()) == Some(lower))
}

impl<'m> Extent<'m> {
    /// None if it is truly 1, or nothing tells.
    fn of(info: MapInfo<'m>, bounds: &[Bounds<'m>], dimension: usize) -> Option<Self> {
        let outermost_first: Vec<_> = successors(info.var_type().as_array(), |(_, inner)| inner.as_array()).collect();
        if outermost_first.len() == bounds.len() {
            let (extent, _) = outermost_first[bounds.len() - 1 - dimension];
            return (extent != 1).then_some(Self::Fixed(extent));
        }
        if let Some((own, next)) = bounds[dimension].byte_stride().zip(bounds[dimension + 1].byte_stride()) {
            let is_repaired =
                bounds[dimension].extent().and_then(|extent| Arithmetic::Divide.operands_of(extent)).is_some();
            return (own != next && !is_repaired).then_some(Self::Ratio(own, next));
        }
        descriptor_of_data(info).filter(|descriptor| dimension < descriptor.rank()).map(Self::Described)
    }

    fn compute(self, builder: Builder<'_, 'm>, dimension: usize) -> Value<'m> {
        match self {
            Self::Fixed(extent) => builder.constant(64, extent as i64),
            Self::Described(descriptor) => descriptor.at(builder).extent(dimension),
            Self::Ratio(own, next) => {
                // An array that is absent or empty has strides of 0.
                let is_zero = builder.equal(own, builder.constant(64, 0));
                builder.quotient(next, builder.select(is_zero, builder.constant(64, 1), own))
            }
        }
    }
}

//! Makes a map name no bytes when its dummy is absent.

use crate::program::Program;
use dialects::{
    ir::{Rewriter, Value},
    omp::MapInfo,
};

/// The runtime gives the kernel null for a map of no bytes at address 0.
pub fn empty_if_null<'m>(program: &Program<'m>, rewriter: &Rewriter<'m>, info: MapInfo<'m>) {
    empty_when(program, rewriter, info, rewriter.before(info.op()).is_null(info.var_ptr()));
}

/// [`empty_if`], for a map that may have no bounds.
pub fn empty_when<'m>(program: &Program<'m>, rewriter: &Rewriter<'m>, info: MapInfo<'m>, is_absent: Value<'m>) {
    let builder = rewriter.before(info.op());
    if !info.bounds().is_empty() {
        return empty_if(rewriter, info, is_absent);
    }
    let size = |ty| program.layout.size(ty).expect("the plan has checked it") as i64;
    let (element, zero) = (info.var_type().innermost(), builder.constant(64, 0));
    let count = builder.constant(64, size(info.var_type()) / size(element).max(1));
    info.set_var_type(rewriter, element);
    info.set_bounds(rewriter, &[builder.bounds(zero, builder.select(is_absent, zero, count))]);
}

/// Makes the bounds select no element, at the very start of the data.
pub fn empty_if<'m>(rewriter: &Rewriter<'m>, info: MapInfo<'m>, is_absent: Value<'m>) {
    let builder = rewriter.before(info.op());
    let (zero, mut bounds) = (builder.constant(64, 0), Vec::new());
    for old in info.bounds() {
        let (lower, upper) = old.lower().zip(old.upper()).expect("the map list has checked them");
        let last = builder.select(is_absent, builder.constant(64, -1), upper);
        bounds.push(builder.bounds_like(old, builder.select(is_absent, zero, lower), last));
    }
    info.set_bounds(rewriter, &bounds);
}

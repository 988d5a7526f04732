//! A kernel that runs on the host writes to its own copy of a scalar that it has by value.
//!
//! LLVM gives the host's kernel the address of the original. Most such scalars have a privatizer, but flang leaves it
//! out for one that is renamed, or that another construct maps.

use super::scalars::{OwnCopy, by_copy, first_in, outlives_kernel, uses_inside};
use crate::analysis::{Facts, uses::Depth};
use dialects::omp;

pub fn copies<'m>(facts: &Facts<'m>) -> Vec<OwnCopy<'m>> {
    let mut copies = Vec::new();
    if omp::is_device_module(facts.module) {
        return copies;
    }
    for (target, _) in facts.kernels() {
        let Some(start) = first_in(target.op()) else { continue };
        for (original, ty) in by_copy(target) {
            let may_be_result = outlives_kernel(original) || omp::is_reduced(original);
            if !may_be_result && facts.may_write_through(original, Depth::Shallow) {
                copies.push(OwnCopy { original, ty, has_value: true, start, uses: uses_inside(target.op(), original) });
            }
        }
    }
    copies
}

//! The call of the runtime's strided transfer, for which MLIR has no map type.
//!
//! The runtime takes a table with an offset, a count and a stride for each dimension, outermost first.
//! The last row gives the bytes of a run.

use super::runs::Runs;
use crate::{
    model::entry::Entry,
    program::Program,
    rewrite::{
        helpers::{Helper, clauses},
        map_type,
        transfer::{self, Transfer},
    },
};
use dialects::{
    ir::{Op, Rewriter, Value},
    omp::{Construct, MapFlags, Mapper},
};
use native::abi;

/// The runtime merges neighbouring rows whose sizes fit each other, and then moves too little. So a row
/// with the count 1 and this stride, which fits none, follows each of ours.
const FITS_NONE: i64 = i64::MIN;

/// Moves the runs, if they have gaps, as `construct` would.
pub fn call<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    flags: MapFlags,
    runs: &Runs<'m>,
) {
    let place = transfer::ahead_of(rewriter, construct);
    let builder = rewriter.before(place);
    let (zero, one) = (builder.constant(64, 0), builder.constant(64, 1));
    let mut rows = Vec::new();
    for repeat in runs.repeats.iter().rev() {
        rows.extend([[zero, repeat.count, repeat.stride], [zero, one, builder.constant(64, FITS_NONE)]]);
    }
    rows.push([zero, one, runs.length]);
    let table = table_before(rewriter, place, rows.as_flattened());

    let map_type = map_type::of(flags & (MapFlags::TOFROM | MapFlags::PRESENT)) | abi::MAP_STRIDED as i64;
    let size = builder.constant(64, rows.len() as i64);
    Transfer { helper: Helper::UpdateOne, is_wanted: runs.has_gaps, base: runs.start, begin: table, size, map_type }
        .call(program, builder, construct);
}

/// The same, for an entry with one of our mappers. `unit` is the size of its declared type.
pub fn call_mapper<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    entry: &Entry<'m>,
    mapper: &str,
    unit: i64,
    runs: &Runs<'m>,
) {
    let place = transfer::ahead_of(rewriter, construct);
    let builder = rewriter.before(place);
    let repeats: Vec<_> = runs.repeats.iter().flat_map(|repeat| [repeat.count, repeat.stride]).collect();
    let [condition, device] = clauses(builder, construct);
    let map_type = map_type::of(entry.flags & (MapFlags::TOFROM | MapFlags::PRESENT));
    let [unit, rank, map_type] = [unit, runs.repeats.len() as i64, map_type].map(|number| builder.constant(64, number));
    let arguments = [
        builder.bit_and(condition, runs.has_gaps),
        device,
        entry.holder().unwrap_or_else(|| builder.null()),
        runs.start,
        runs.length,
        unit,
        table_before(rewriter, place, &repeats),
        rank,
        map_type,
        builder.address_of(&Mapper::function_name(mapper)),
    ];
    Helper::UpdateRuns.call(program, builder, &arguments);
}

fn table_before<'m>(rewriter: &Rewriter<'m>, place: Op<'m>, words: &[Value<'m>]) -> Value<'m> {
    let (builder, ty) = (rewriter.before(place), rewriter.array_type(rewriter.integer_type(64), words.len()));
    let table = rewriter.frame_slot(place, ty);
    for (&word, index) in words.iter().zip(0..) {
        builder.store(word, builder.field_address(table, ty, &[index]));
    }
    table
}

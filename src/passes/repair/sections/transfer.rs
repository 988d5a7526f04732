//! The call of the runtime's strided transfer, for which MLIR has no map type.
//!
//! The runtime takes a table with an offset, a count and a stride for each dimension, outermost first.
//! The last row gives the bytes of a run.

use super::runs::Runs;
use crate::{analysis::Program, fortran::functions::UPDATE_RUNS, passes::runtime::Runtime};
use dialects::{
    ir::{Builder, Rewriter, Value},
    llvm::{Function, Signature},
    omp::{Construct, MapFlags},
};

/// The runtime's bits for our flags.
const MAP_TYPES: [(MapFlags, i64); 3] = [(MapFlags::TO, 1), (MapFlags::FROM, 2), (MapFlags::PRESENT, 0x1000)];
const STRIDED: i64 = 1 << 44;
const DEFAULT_DEVICE: i64 = -1;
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
    let outer = rewriter.before(construct.op());
    let is_wanted = construct.condition().map_or(runs.has_gaps, |condition| outer.bit_and(condition, runs.has_gaps));
    let device = construct.device().map_or_else(|| outer.constant(64, DEFAULT_DEVICE), |id| outer.resize(id, 64));
    let mut place = construct.op();
    if place.has_dependences() {
        place = outer.task(&construct.dependences(), (!construct.is_nowait()).then(|| outer.constant(1, 0)));
    }

    let builder = rewriter.before(place);
    let (zero, one) = (builder.constant(64, 0), builder.constant(64, 1));
    let mut rows = Vec::new();
    for repeat in runs.repeats.iter().rev() {
        rows.extend([[zero, repeat.count, repeat.stride], [zero, one, builder.constant(64, FITS_NONE)]]);
    }
    rows.push([zero, one, runs.length]);
    let ty = rewriter.array_type(rewriter.integer_type(64), rows.as_flattened().len());
    let table = rewriter.frame_slot(place, ty);
    for (&word, index) in rows.as_flattened().iter().zip(0..) {
        builder.store(word, builder.field_address(table, ty, &[index]));
    }

    let bits = MAP_TYPES.iter().filter(|(flag, _)| flags.contains(*flag)).fold(STRIDED, |bits, (_, bit)| bits | bit);
    let (map_type, row_count) = (builder.constant(64, bits), builder.constant(64, rows.len() as i64));
    let arguments = [is_wanted, device, runs.start, table, row_count, map_type];
    let signature = Signature { parameters: arguments.map(Value::ty).to_vec(), result: None };
    let function = program.function(UPDATE_RUNS).unwrap_or_else(|| define(program, rewriter, &signature));
    builder.call(function, &signature, &arguments);
}

fn define<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, signature: &Signature<'m>) -> Function<'m> {
    let at = program.module.location();
    let function = rewriter.at_module_end(at).internal_function(UPDATE_RUNS, signature);
    program.symbols.insert(function.op());
    let entry = rewriter.append_block(function.body(), &signature.parameters, at);
    let [moving, done] = [(); 2].map(|()| rewriter.append_block(function.body(), &[], at));
    let parameters: Vec<_> = entry.arguments().collect();
    let &[is_wanted, device, start, table, row_count, map_type] = &parameters[..] else { unreachable!("see `call`") };

    let builder = rewriter.at_end(entry, at);
    let lists = [start, table, row_count, map_type].map(|item| list_of_one(builder, item));
    builder.branch_if(is_wanted, moving, done);

    let builder = rewriter.at_end(moving, at);
    let none = builder.null();
    let arguments = [&[none, device, builder.constant(32, 1)][..], &lists, &[none, none]].concat();
    Runtime::Update.call(program, builder, &arguments);
    builder.branch(done);
    rewriter.at_end(done, at).ret(None);
    function
}

fn list_of_one<'m>(builder: Builder<'_, 'm>, item: Value<'m>) -> Value<'m> {
    let list = builder.alloca(item.ty());
    builder.store(item, list);
    list
}

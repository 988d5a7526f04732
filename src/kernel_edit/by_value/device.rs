//! The kernel's side.
//!
//! On a GPU a descriptor ends up in the memory of its team. A thread's stack is small and slow there,
//! and the workers of a parallel region cannot see that of the thread which has started the kernel.
//! Every thread that does start it writes the same, final bytes, so none need wait for another.

use super::argument::{Argument, MOST_WORDS, WORD, parameters_added};
use crate::{
    fortran::descriptor::{Described, DescriptorCode},
    kernel_plan::ArgumentKind,
    program::Program,
    rewrite::{editor::Editor, marks::SAME_IN_EACH_THREAD, outline::yields, runtime::Runtime},
};
use dialects::{
    ir::{Builder, Rewriter, Value},
    omp::{self, MapFlags, MapInfo, Target},
};

/// One variable serves all kernels of a program, with a word for each parameter. NVIDIA's linker charges a
/// kernel that has a parallel region with the team memory of every other.
const TEAM_WORDS: &str = "offload_opt_team_words";

/// `next` is the number of parameters that the kernel has so far.
pub fn receive<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    target: Target<'m>,
    mut next: usize,
    items: &[Argument<'m>],
) {
    let mut editor = Editor::new(rewriter, target.construct());
    let start = rewriter.at_kernel_start(target);
    for item in items {
        let in_place = item.variable.parent.argument.expect("the item has one");
        let uses: Vec<_> = item.private.into_iter().chain([in_place]).flat_map(Value::uses).collect();

        let count = parameters_added(item.kind, item.is_packed, item.size);
        let first_word = if item.is_packed { count } else { count - item.words().count() };
        let maps: Vec<_> = (0..count).map(|position| parameter(rewriter, target, position >= first_word)).collect();
        let added = target.construct().push_maps(rewriter, &maps);
        if item.device_address.is_none() {
            editor.exchange(&item.variable, parameter(rewriter, target, false));
        }

        let (data, words) = added.split_at(first_word);
        let object =
            rebuild(program, start, target, item, &Parameters { in_place, data, words, first_word: next + first_word });
        next += count;
        for one in uses {
            rewriter.set_operand(one.op, one.index, object);
        }
        let privates = omp::private_arguments(target.op());
        if let Some(position) = privates.iter().position(|&(argument, ..)| Some(argument) == item.private) {
            target.remove_private(rewriter, position);
        }
    }
    editor.finish();
}

/// What the kernel calls the parameters of one item.
struct Parameters<'a, 'm> {
    in_place: Value<'m>,
    /// Those after the last that are addresses.
    data: &'a [Value<'m>],
    words: &'a [Value<'m>],
    /// The number of the first word among the kernel's parameters.
    first_word: usize,
}

/// Returns the address of the object that the kernel is to use.
fn rebuild<'m>(
    program: &mut Program<'m>,
    builder: Builder<'_, 'm>,
    target: Target<'m>,
    item: &Argument<'m>,
    parameters: &Parameters<'_, 'm>,
) -> Value<'m> {
    let packed = parameters.data.last().copied().unwrap_or(parameters.in_place);
    if item.is_packed && item.kind == ArgumentKind::Value {
        return packed;
    }
    let local = builder.local(&program.layout, item.ty);
    if item.is_packed {
        builder.copy_bytes(local, packed, item.size);
    }
    unpack(builder, local, item.size, parameters.words);

    let descriptor = DescriptorCode { builder, address: local, ty: item.ty };
    match item.kind {
        ArgumentKind::Value => {}
        ArgumentKind::Shared => point_at(descriptor, parameters.in_place),
        ArgumentKind::Firstprivate => point_at(descriptor, parameters.data[0]),
        ArgumentKind::Private => {
            point_at(descriptor, parameters.data[0]);
            descriptor.make_contiguous();
        }
        ArgumentKind::Reallocatable => copy_to_heap(program, target, descriptor, parameters.data[0]),
    }

    let is_only_read = item.ty.is_descriptor() && item.kind != ArgumentKind::Reallocatable;
    let has_room = item.is_packed || parameters.first_word + parameters.words.len() <= MOST_WORDS;
    if !is_only_read || !has_room || !omp::is_gpu_module(program.module) {
        return local;
    }
    let shared = if item.is_packed { packed } else { team_word(program, builder, parameters.first_word) };
    share(builder, shared, local, item.size);
    shared
}

pub(super) fn unpack<'m>(builder: Builder<'_, 'm>, local: Value<'m>, size: u64, words: &[Value<'m>]) {
    for (offset, &word) in (0..size).step_by(WORD as usize).zip(words) {
        let place = builder.offset(local, builder.constant(64, offset as i64));
        builder.copy_bytes(place, word, WORD.min(size - offset));
    }
}

pub(super) fn share<'m>(builder: Builder<'_, 'm>, shared: Value<'m>, local: Value<'m>, size: u64) {
    let copy = builder.copy(shared, local, builder.constant(64, size as i64));
    builder.rewriter().mark(copy, SAME_IN_EACH_THREAD);
}

pub(super) fn team_word<'m>(program: &mut Program<'m>, builder: Builder<'_, 'm>, number: usize) -> Value<'m> {
    let words = program.global(TEAM_WORDS).unwrap_or_else(|| {
        let rewriter = builder.rewriter();
        let ty = rewriter.array_type(rewriter.integer_type(WORD as u32 * 8), MOST_WORDS);
        let words = rewriter.at_module_end(program.module.location()).team_variable(TEAM_WORDS, ty);
        program.symbols.insert(words.op());
        words
    });
    builder.offset(builder.address_of_global(words), builder.constant(64, number as i64 * WORD as i64))
}

/// A device's module launches nothing, so its maps need only be distinct, and say how each is passed.
pub(super) fn parameter<'m>(rewriter: &Rewriter<'m>, target: Target<'m>, is_word: bool) -> MapInfo<'m> {
    let (ty, flags) = if is_word { (WORD as u32 * 8, MapFlags::IMPLICIT) } else { (8, MapFlags::TO) };
    let ty = rewriter.integer_type(ty);
    rewriter.before(target.op()).map_info(rewriter.frame_slot(target.op(), ty), ty, flags, is_word)
}

/// The descriptor comes with the host's address. Null stays, and so does the address of an array that is
/// empty, which has no place on the device and is allocated all the same.
fn point_at<'m>(descriptor: DescriptorCode<'_, 'm>, data: Value<'m>) {
    let (builder, on_host) = (descriptor.builder, descriptor.data());
    let found = builder.select(builder.is_null(data), on_host, data);
    descriptor.set_data(builder.select(builder.is_null(on_host), on_host, found));
}

/// Gives the descriptor data that the kernel may free, and frees whatever it has at the kernel's end.
fn copy_to_heap<'m>(
    program: &mut Program<'m>,
    target: Target<'m>,
    descriptor: DescriptorCode<'_, 'm>,
    data: Value<'m>,
) {
    let builder = descriptor.builder;
    let (size, is_unallocated) = (descriptor.allocated_size(), builder.is_null(descriptor.data()));
    let room = builder.sum(size, builder.constant(64, 1));
    let block = Runtime::Malloc.call(program, builder, &[room]).expect("malloc has a result");
    builder.copy(block, data, size);
    descriptor.set_data(builder.select(is_unallocated, builder.null(), block));
    Runtime::Free.call(program, builder, &[builder.select(is_unallocated, block, builder.null())]);

    for end in yields(target.body()) {
        let builder = builder.rewriter().before(end);
        Runtime::Free.call(program, builder, &[DescriptorCode { builder, ..descriptor }.data()]);
    }
}

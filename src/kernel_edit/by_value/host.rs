//! The launch's side.

use super::argument::{Argument, WORD};
use crate::{
    fortran::descriptor::{DescriptorCode, Span},
    kernel_plan::ArgumentKind,
    model::{entry::Entry, section::Section},
    program::Program,
    rewrite::{
        editor::Editor,
        marks::{BY_VALUE, BYTES, EXTRA_ARGUMENT},
    },
};
use dialects::{
    ir::{Builder, Rewriter, Value},
    omp::{Bounds, MapFlags, MapInfo, Target},
};

pub struct Sent<'m> {
    item: Argument<'m>,
    /// Whether the descriptor may be a `declare target` variable under another name, or part of a structure.
    may_be_found: bool,
    /// The bytes of the described data, if they are known before the program runs.
    data_size: Option<i64>,
    section: Option<Section<'m>>,
}

impl<'m> Sent<'m> {
    pub fn new(program: &Program<'m>, item: Argument<'m>) -> Self {
        let variable = &item.variable;
        Self {
            may_be_found: variable.may_be_found(program),
            data_size: variable.described().and_then(|data| data.size(program)?.try_into().ok()),
            section: variable.described().and_then(|data| Section::of(program, data)),
            item,
        }
    }
}

pub fn send<'m>(rewriter: &Rewriter<'m>, target: Target<'m>, items: &[Sent<'m>]) {
    let mut editor = Editor::new(rewriter, target.construct());
    let (mut added, mut moved) = (Vec::new(), Vec::new());
    for sent in items {
        let (item, parent) = (&sent.item, &sent.item.variable.parent);
        let launch = Launch { builder: rewriter.before(target.op()).located(parent.info.location()), target, sent };
        let mut extras = Vec::new();
        let in_place = match item.kind {
            ArgumentKind::Value if item.is_packed => launch.private_copy(),
            ArgumentKind::Value => launch.address(),
            ArgumentKind::Shared => {
                moved.push((parent.argument.expect("the item has one"), added.len()));
                extras.push(if sent.may_be_found { launch.attachment() } else { launch.address() });
                launch.shared_data()
            }
            ArgumentKind::Private | ArgumentKind::Firstprivate | ArgumentKind::Reallocatable => {
                extras.push(launch.private_buffer());
                launch.address()
            }
        };
        if !item.is_packed {
            extras.extend(launch.words());
        } else if item.kind != ArgumentKind::Value {
            extras.push(launch.private_copy());
        }
        in_place.set_name(rewriter, item.name);
        match item.device_address {
            Some(position) => editor.exchange_device_address(position, parent, in_place),
            None => editor.exchange(&item.variable, in_place),
        }
        for info in extras {
            info.set_name(rewriter, item.name);
            rewriter.mark(info.op(), EXTRA_ARGUMENT);
            added.push(info);
        }
    }
    let arguments = target.construct().push_maps(rewriter, &added);
    for (old, position) in moved {
        rewriter.replace_uses(old, arguments[position]);
    }
    editor.finish();
    rewriter.mark(target.op(), BY_VALUE);
}

/// A map for each of `count` words in the launcher's frame, which `fill` writes.
pub fn words<'m>(
    builder: Builder<'_, 'm>,
    target: Target<'m>,
    count: usize,
    fill: impl FnOnce(Value<'m>),
) -> Vec<MapInfo<'m>> {
    let rewriter = builder.rewriter();
    let word = rewriter.integer_type(WORD as u32 * 8);
    let room = rewriter.frame_slot(target.op(), rewriter.array_type(word, count));
    fill(room);
    let address = |number| builder.offset(room, builder.constant(64, number as i64 * WORD as i64));
    (0..count).map(|number| builder.map_info(address(number), word, MapFlags::IMPLICIT, true)).collect()
}

/// Builds the maps of one item.
struct Launch<'a, 'm> {
    builder: Builder<'a, 'm>,
    target: Target<'m>,
    sent: &'a Sent<'m>,
}

impl<'m> Launch<'_, 'm> {
    fn original(&self) -> Value<'m> {
        self.sent.item.variable.parent.info.var_ptr()
    }

    fn descriptor(&self) -> DescriptorCode<'_, 'm> {
        DescriptorCode { builder: self.builder, address: self.original(), ty: self.sent.item.ty }
    }

    fn data(&self) -> &Entry<'m> {
        self.sent.item.variable.described().expect("a shared item has data")
    }

    /// The original's address as it is, which only the host's kernel uses.
    fn address(&self) -> MapInfo<'m> {
        self.builder.map_info(self.original(), self.sent.item.ty, MapFlags::LITERAL, false)
    }

    /// `omp-pack-private-data` makes one transfer of all such copies of up to 1 KiB.
    fn private_copy(&self) -> MapInfo<'m> {
        self.builder.map_info(self.original(), self.sent.item.ty, MapFlags::PRIV | MapFlags::TO, false)
    }

    /// They are read at the launch, even a deferred one, from a copy that has whole and aligned words.
    fn words(&self) -> Vec<MapInfo<'m>> {
        let item = &self.sent.item;
        words(self.builder, self.target, item.words().count(), |copy| {
            self.builder.copy_bytes(copy, self.original(), item.size)
        })
    }

    /// The data with the user's flags and section, and no bytes if it is not allocated.
    fn shared_data(&self) -> MapInfo<'m> {
        let (builder, data, rewriter) = (self.builder, self.data(), self.builder.rewriter());
        let address = self.descriptor().data();
        let mut bounds = data.info.bounds();
        let ty = match bounds.first_mut() {
            Some(first) => {
                *first = builder.bounds_unless(builder.is_null(address), *first);
                data.info.var_type()
            }
            None => {
                let size = builder.constant(64, self.sent.data_size.unwrap_or(0));
                let zero = builder.constant(64, 0);
                bounds.push(builder.bounds(zero, builder.select(builder.is_null(address), zero, size)));
                rewriter.integer_type(8)
            }
        };
        // A clone has the marks of earlier passes.
        let info = builder.clone_map(data.info);
        info.set_addresses(rewriter, address, None);
        info.set_var_type(rewriter, ty);
        info.set_flags(rewriter, data.flags);
        self.with_bounds(info, &bounds)
    }

    /// Refreshes the device's copy of the descriptor, if there is one and it is out of date. The runtime
    /// takes the entry's first byte for the data to look up, and its size for that of the descriptor.
    fn attachment(&self) -> MapInfo<'m> {
        let (builder, rewriter) = (self.builder, self.builder.rewriter());
        let start = self.sent.section.expect("the plan has checked the bounds").start(builder);
        let end = builder.sum(start, builder.constant(64, self.sent.item.size as i64));
        let window = builder.bounds(start, end);
        let info =
            builder.map_info(self.original(), rewriter.integer_type(8), MapFlags::ATTACH | MapFlags::ALWAYS, false);
        info.set_addresses(rewriter, self.original(), Some(self.original()));
        info.set_bounds(rewriter, &[window]);
        info
    }

    /// The runtime cannot allocate no bytes, so an empty array gets one of the descriptor's.
    fn private_buffer(&self) -> MapInfo<'m> {
        let (builder, descriptor, rewriter) = (self.builder, self.descriptor(), self.builder.rewriter());
        let [zero, one] = [0, 1].map(|value| builder.constant(64, value));
        let (flags, span) = match self.sent.item.kind {
            ArgumentKind::Private => (MapFlags::PRIV, Span { start: zero, end: descriptor.size() }),
            _ => (MapFlags::PRIV | MapFlags::TO, descriptor.span()),
        };
        let is_empty = builder.equal(descriptor.allocated_size(), zero);
        let address = builder.select(is_empty, self.original(), descriptor.data());
        let bounds =
            builder.bounds(builder.select(is_empty, zero, span.start), builder.select(is_empty, one, span.end));
        let info = builder.map_info(address, rewriter.integer_type(8), flags, false);
        self.with_bounds(info, &[bounds])
    }

    /// The report still shows a size that was constant.
    fn with_bounds(&self, data: MapInfo<'m>, bounds: &[Bounds<'m>]) -> MapInfo<'m> {
        data.set_bounds(self.builder.rewriter(), bounds);
        if let Some(size) = self.sent.data_size {
            self.builder.rewriter().mark_with(data.op(), BYTES, size);
        }
        data
    }
}

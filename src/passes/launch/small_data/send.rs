//! The launch's side: it decides whether each item travels, and passes its words.

use super::choose::Item;
use crate::{
    kernel_edit::by_value::{WORD, word_count, words},
    model::{section::Section, variable::Variable},
    program::Program,
    rewrite::{
        editor::Editor,
        helpers::{Helper, clauses},
        marks::{BY_VALUE, BYTES, EXTRA_ARGUMENT, OR_WORDS},
    },
};
use dialects::{
    ir::{Builder, Rewriter, Value},
    omp::{MapFlags, MapInfo, Target},
};

pub struct Sent<'m> {
    pub item: Item,
    pub variable: Variable<'m>,
    pub name: &'m str,
    pub section: Section<'m>,
    /// The entries that it may overlap.
    pub others: Vec<Section<'m>>,
}

pub fn send<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, target: Target<'m>, items: &[Sent<'m>]) {
    let launch = rewriter.before(target.op());
    // All decide before any map changes, as each looks at the others.
    let decisions: Vec<_> = items.iter().map(|sent| sent.travels(program, launch, target)).collect();
    let mut editor = Editor::new(rewriter, target.construct());
    for (sent, travels) in items.iter().zip(decisions) {
        let original = sent.variable.parent.info.var_ptr();
        let mut extras = vec![launch.map_info(original, rewriter.integer_type(8), MapFlags::LITERAL, false)];
        extras.extend(sent.words(launch, target, travels));
        for info in &extras {
            info.set_name(rewriter, sent.name);
            rewriter.mark(info.op(), EXTRA_ARGUMENT);
        }
        let arguments = target.construct().push_maps(rewriter, &extras);
        rewriter.replace_uses(sent.variable.parent.argument.expect("the kernel has a body"), arguments[0]);
        editor.exchange(&sent.variable, sent.map_unless(launch, travels));
    }
    editor.finish();
    rewriter.mark(target.op(), BY_VALUE);
}

impl<'m> Sent<'m> {
    fn travels(&self, program: &mut Program<'m>, launch: Builder<'_, 'm>, target: Target<'m>) -> Value<'m> {
        let number = |value: u64| launch.constant(64, value as i64);
        let unless = |so_far, objection| launch.select(objection, launch.constant(1, 0), so_far);
        let (base, size) = (self.section.base(launch), self.section.size(launch));
        let mut travels = unless(launch.less_than(number(0), size), launch.is_null(base));
        if !self.item.is_fixed {
            travels = unless(travels, launch.less_than(number(self.item.data.bytes[0].end), size));
        }
        for other in &self.others {
            let start = launch.distance(base, launch.offset(other.base(launch), other.start(launch)));
            // An entry of no bytes looks its first one up.
            let length = other.size(launch);
            let end = launch.sum(start, launch.select(launch.less_than(length, number(1)), number(1), length));
            travels = unless(travels, launch.bit_and(launch.less_than(start, size), launch.less_than(number(0), end)));
        }
        // The runtime is asked nothing once the answer is no. On the host, everything counts as resident.
        let [condition, device] = clauses(launch, target.construct());
        for &probe in &self.item.probes {
            let is_inside = launch.less_than(number(probe), size);
            let asks = launch.bit_and(launch.bit_and(condition, travels), is_inside);
            let arguments = [asks, device, launch.offset(base, number(probe)), number(1), launch.constant(1, 0)];
            let is_resident = Helper::IsResident.call(program, launch, &arguments).expect("it has a result");
            travels = unless(travels, launch.bit_and(is_inside, is_resident));
        }
        travels
    }

    /// The flag, and then the data. The host's copy is read only if it travels.
    fn words(&self, launch: Builder<'_, 'm>, target: Target<'m>, travels: Value<'m>) -> Vec<MapInfo<'m>> {
        let (number, bytes) = (|value: u64| launch.constant(64, value as i64), &self.item.data.bytes);
        words(launch, target, 1 + word_count(bytes), |room| {
            launch.store(launch.select(travels, number(1), number(0)), room);
            for (position, range) in bytes.iter().enumerate() {
                let to = launch.offset(room, number((1 + word_count(&bytes[..position])) as u64 * WORD));
                let from = launch.offset(self.section.base(launch), number(range.start));
                let size = if self.item.is_fixed { number(range.end - range.start) } else { self.section.size(launch) };
                launch.copy(to, from, launch.select(travels, size, number(0)));
            }
        })
    }

    /// The user's map, or one of nothing. With an address, that could take the last reference to another thread's copy.
    fn map_unless(&self, launch: Builder<'_, 'm>, travels: Value<'m>) -> MapInfo<'m> {
        let (rewriter, own) = (launch.rewriter(), &self.variable.parent);
        let (mut bounds, zero) = (own.info.bounds(), launch.constant(64, 0));
        let mut ty = own.info.var_type();
        if let Some(first) = bounds.first_mut() {
            *first = launch.bounds_unless(travels, *first);
        } else if own.is_structure() {
            bounds.push(launch.bounds(zero, launch.select(travels, zero, launch.constant(64, 1))));
        } else {
            bounds.push(launch.bounds(zero, launch.select(travels, zero, self.section.size(launch))));
            ty = rewriter.integer_type(8);
        }
        let address = launch.select(travels, launch.null(), own.info.var_ptr());
        let info = launch.clone_map(own.info);
        info.set_addresses(rewriter, address, None);
        info.set_var_type(rewriter, ty);
        info.set_bounds(rewriter, &bounds);
        info.set_name(rewriter, self.name);
        rewriter.mark(info.op(), OR_WORDS);
        if self.item.is_fixed {
            rewriter.mark_with(info.op(), BYTES, 0);
        }
        info
    }
}

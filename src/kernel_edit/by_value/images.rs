//! The kernel's side of [`Change::PassSmallData`](crate::kernel_plan::Change::PassSmallData).
//!
//! Each item adds the original's address, which only the host's kernel uses, then a flag, then its words. The kernel
//! puts the words side by side, as an *image* of the data, and reads that if the flag is set.

use super::{
    argument::{MOST_WORDS, WORD},
    device::{parameter, share, team_word, unpack},
};
use crate::{
    analysis::fields::plain_fields, kernel_plan::SmallData, model::list::MapList, program::Program,
    rewrite::codes::Reason,
};
use dialects::{
    ir::{Rewriter, Use, Value},
    omp::{self, Target},
};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Images<'m> {
    target: Target<'m>,
    /// How many the kernel has so far.
    parameters: usize,
    items: Vec<Image<'m>>,
}

struct Image<'m> {
    mapped: Value<'m>,
    words: usize,
    /// The uses of an address in the data, each with that address's offset in the data and in the image.
    uses: Vec<(Use<'m>, u64, u64)>,
}

/// How many words hold these bytes.
pub fn word_count(bytes: &[Range<u64>]) -> usize {
    bytes
        .iter()
        .map(|range| range.end.saturating_sub(range.start).div_ceil(WORD) as usize)
        .fold(0, usize::saturating_add)
}

impl<'m> Images<'m> {
    pub fn plan(program: &Program<'m>, list: &MapList<'m>, items: &[SmallData]) -> Result<Self, Reason> {
        if !items.is_sorted_by(|left, right| left.parameter < right.parameter) {
            return Err(Reason::NoSuchParameter);
        }
        let items: Vec<_> = items.iter().map(|item| Image::plan(program, list, item)).collect::<Result<_, _>>()?;
        let parameters = list.variables.len();
        if items.iter().map(|item| item.words.saturating_add(2)).fold(parameters, usize::saturating_add) > MOST_WORDS {
            return Err(Reason::TooManyParameters);
        }
        Ok(Self { target: list.target(), parameters, items })
    }

    pub fn apply(self, program: &mut Program<'m>, rewriter: &Rewriter<'m>) {
        let (target, mut next) = (self.target, self.parameters);
        let (start, word) = (rewriter.at_kernel_start(target), rewriter.integer_type(WORD as u32 * 8));
        for item in self.items {
            let maps: Vec<_> = (0..2 + item.words).map(|position| parameter(rewriter, target, position > 0)).collect();
            let added = target.construct().push_maps(rewriter, &maps);
            let size = item.words as u64 * WORD;
            let mut image = start.local(&program.layout, rewriter.array_type(word, item.words));
            unpack(start, image, size, &added[2..]);
            if omp::is_gpu_module(program.module) {
                let shared = team_word(program, start, next + 2);
                share(start, shared, image, size);
                image = shared;
            }
            next += maps.len();

            let is_mapped = start.equal(start.load(word, added[1]), start.constant(64, 0));
            let at =
                |base, offset| if offset == 0 { base } else { start.offset(base, start.constant(64, offset as i64)) };
            let mut chosen = FxHashMap::default();
            for (used, in_data, in_image) in item.uses {
                let choose = || start.select(is_mapped, at(item.mapped, in_data), at(image, in_image));
                rewriter.set_operand(used.op, used.index, *chosen.entry(in_data).or_insert_with(choose));
            }
        }
    }
}

impl<'m> Image<'m> {
    fn plan(program: &Program<'m>, list: &MapList<'m>, item: &SmallData) -> Result<Self, Reason> {
        let variable = list.variables.get(item.parameter).ok_or(Reason::NoSuchParameter)?;
        let mapped = variable.parent.argument.ok_or(Reason::NoBody)?;
        let is_plain = variable.is_shared() && variable.parts().iter().all(|part| part.first_use().is_none());
        if !is_plain || !mapped.ty().is_default_pointer() || item.bytes.is_empty() {
            return Err(Reason::UnknownPassing);
        }
        let words = word_count(&item.bytes);
        if item.whole {
            return Ok(Self { mapped, words, uses: mapped.uses().into_iter().map(|used| (used, 0, 0)).collect() });
        }
        let fields = plain_fields(program, mapped, variable.parent.info.var_type(), &|_| true);
        let mut uses = Vec::new();
        for field in fields.ok_or(Reason::UnlistedUse)? {
            let holds = |range: &Range<u64>| range.start <= field.bytes.start && field.bytes.end <= range.end;
            let position = item.bytes.iter().position(holds).ok_or(Reason::UnlistedUse)?;
            let before = word_count(&item.bytes[..position]) as u64 * WORD;
            uses.push((field.used, field.bytes.start, before + field.bytes.start - item.bytes[position].start));
        }
        Ok(Self { mapped, words, uses })
    }
}

//! The five constructs that have map clauses.

use super::{MapInfo, Private};
use crate::ir::{Attribute, Builder, Op, Region, Rewriter, Value, view};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstructKind {
    Target,
    Data,
    EnterData,
    ExitData,
    Update,
}

impl ConstructKind {
    /// The directive as Fortran spells it.
    pub fn directive(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Data => "target data",
            Self::EnterData => "target enter data",
            Self::ExitData => "target exit data",
            Self::Update => "target update",
        }
    }

    /// The segments of the `device`, `if` and `map` operands.
    fn segments(self) -> [usize; 3] {
        match self {
            Self::Target => [3, 6, Target::MAP],
            Self::Data => [0, 1, 2],
            Self::EnterData | Self::ExitData | Self::Update => [1, 2, 3],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Construct<'m> {
    op: Op<'m>,
    kind: ConstructKind,
}

impl<'m> Construct<'m> {
    pub fn cast(op: Op<'m>) -> Option<Self> {
        let kind = match op.name_bytes().strip_prefix(b"omp.target")? {
            b"" => ConstructKind::Target,
            b"_data" => ConstructKind::Data,
            b"_enter_data" => ConstructKind::EnterData,
            b"_exit_data" => ConstructKind::ExitData,
            b"_update" => ConstructKind::Update,
            _ => return None,
        };
        Some(Self { op, kind })
    }

    pub fn op(self) -> Op<'m> {
        self.op
    }

    pub fn kind(self) -> ConstructKind {
        self.kind
    }

    pub fn as_target(self) -> Option<Target<'m>> {
        (self.kind == ConstructKind::Target).then_some(Target(self.op))
    }

    /// The region of `target` and `target data`.
    pub fn body(self) -> Option<Region<'m>> {
        self.op.regions().next()
    }

    pub fn is_nowait(self) -> bool {
        self.op.is_marked("nowait")
    }

    pub fn device(self) -> Option<Value<'m>> {
        self.op.segment(self.kind.segments()[0]).pop()
    }

    /// The condition of the `if` clause.
    pub fn condition(self) -> Option<Value<'m>> {
        self.op.segment(self.kind.segments()[1]).pop()
    }

    /// The operands of `map_entries`, members included.
    pub fn map_operands(self) -> Vec<Value<'m>> {
        self.op.segment(self.kind.segments()[2])
    }

    /// Whether a `target data` has `use_device_addr` or `use_device_ptr`.
    pub fn uses_device_addresses(self) -> bool {
        self.kind == ConstructKind::Data && self.op.segment_range(2).end < self.op.operands().len()
    }

    pub fn set_nowait(self, rewriter: &Rewriter<'m>, nowait: bool) {
        if nowait { rewriter.mark(self.op, "nowait") } else { rewriter.remove_attribute(self.op, "nowait") }
    }

    pub fn set_map(self, rewriter: &Rewriter<'m>, index: usize, info: MapInfo<'m>) {
        let position = self.op.segment_range(self.kind.segments()[2]).nth(index).expect("the entry exists");
        rewriter.set_operand(self.op, position, info.value());
    }

    /// Adds a last entry, and on a target its block argument.
    pub fn push_map(self, rewriter: &Rewriter<'m>, info: MapInfo<'m>) {
        if let Some(target) = self.as_target() {
            let end = target.argument_range(Target::MAP).end;
            rewriter.insert_argument(target.entry(), end, info.value().ty(), info.location());
        }
        let mut operands = self.map_operands();
        operands.push(info.value());
        rewriter.set_segment(self.op, self.kind.segments()[2], &operands);
    }

    /// Removes the entries at these positions, which are in ascending order. On a target their block
    /// arguments, which must be unused, go too, and `map_idx` is renumbered.
    pub fn remove_maps(self, rewriter: &Rewriter<'m>, positions: &[usize]) {
        assert!(positions.is_sorted_by(|left, right| left < right));
        if positions.is_empty() {
            return;
        }
        if let Some(target) = self.as_target() {
            let arguments = target.map_arguments();
            for &position in positions.iter().rev() {
                rewriter.erase_argument(arguments[position]);
            }
            if let Some(indices) = self.op.attribute("private_maps") {
                let removed_before = |old: i64| positions.partition_point(|&position| (position as i64) < old) as i64;
                let shifted: Vec<_> = indices.dense_elements().map(|old| old - removed_before(old)).collect();
                rewriter.set_attribute(self.op, "private_maps", rewriter.i64_array(&shifted));
            }
        }
        let operands = self.map_operands().into_iter().enumerate();
        let kept = operands.filter(|(position, _)| positions.binary_search(position).is_err());
        rewriter.set_segment(self.op, self.kind.segments()[2], &kept.map(|(_, map)| map).collect::<Vec<_>>());
    }

    /// Replaces a `target data` that has no block arguments by the operations of its body.
    pub fn dissolve(self, rewriter: &Rewriter<'m>) {
        let body = self.body().filter(|_| self.kind == ConstructKind::Data).expect("a target data");
        let blocks: Vec<_> = body.blocks().collect();
        let ends = blocks.iter().filter_map(|block| block.terminator()).filter(|&op| super::ends_region(op));
        let ends: Vec<_> = ends.collect();
        if let ([block], [end]) = (&blocks[..], &ends[..]) {
            while let Some(op) = block.first().filter(|op| op != end) {
                rewriter.move_before(op, self.op);
            }
        } else {
            let rest = rewriter.splice_region(self.op);
            rewriter.before(self.op).branch(blocks[0]);
            for end in ends {
                rewriter.before(end).branch(rest);
                rewriter.erase(end);
            }
        }
        rewriter.erase(self.op);
    }
}

view!(
    /// A kernel and its launch. Each map entry that is no member is a parameter of the kernel.
    Target = "omp.target"
);

impl<'m> Target<'m> {
    pub(super) const DEPEND: usize = 2;
    const HAS_DEVICE_ADDR: usize = 4;
    const HOST_EVAL: usize = 5;
    const MAP: usize = 9;
    const PRIVATE: usize = 10;
    /// The segments that have block arguments, in the order of those.
    const WITH_ARGUMENTS: [usize; 5] = [Self::HAS_DEVICE_ADDR, Self::HOST_EVAL, 7, Self::MAP, Self::PRIVATE];

    pub fn construct(self) -> Construct<'m> {
        Construct { op: self.0, kind: ConstructKind::Target }
    }

    pub fn body(self) -> Region<'m> {
        self.0.region(0)
    }

    fn entry(self) -> crate::ir::Block<'m> {
        self.body().entry().expect("a target with entries has a block")
    }

    fn argument_range(self, segment: usize) -> Range<usize> {
        let count = |segment| self.0.segment_range(segment).len();
        let start = Self::WITH_ARGUMENTS.into_iter().take_while(|&other| other != segment).map(count).sum();
        start..start + count(segment)
    }

    /// What the body calls each of the map operands.
    pub fn map_arguments(self) -> Vec<Value<'m>> {
        self.arguments(Self::MAP)
    }

    /// What the body calls each of the operands of `has_device_addr`.
    pub fn device_address_arguments(self) -> Vec<Value<'m>> {
        self.arguments(Self::HAS_DEVICE_ADDR)
    }

    fn arguments(self, segment: usize) -> Vec<Value<'m>> {
        let (range, entry) = (self.argument_range(segment), self.body().entry());
        entry.into_iter().flat_map(|block| block.arguments()).skip(range.start).take(range.len()).collect()
    }

    /// The loop bounds and the numbers of teams and threads that the host computes for the launch.
    pub fn host_evaluated(self) -> Vec<Value<'m>> {
        self.0.segment(Self::HOST_EVAL)
    }

    /// The operands of `has_device_addr`, which are maps too.
    pub fn device_address_operands(self) -> Vec<Value<'m>> {
        self.0.segment(Self::HAS_DEVICE_ADDR)
    }

    pub fn set_device_address(self, rewriter: &Rewriter<'m>, index: usize, info: MapInfo<'m>) {
        let position = self.0.segment_range(Self::HAS_DEVICE_ADDR).nth(index).expect("the entry exists");
        rewriter.set_operand(self.0, position, info.value());
    }

    pub fn privates(self) -> Vec<Private<'m>> {
        let mut symbols = self.0.attribute("private_syms").into_iter().flat_map(Attribute::elements);
        let mut indices = self.0.attribute("private_maps").into_iter().flat_map(Attribute::dense_elements);
        let private = |original| Private {
            original,
            symbol: symbols.next().and_then(Attribute::as_str).unwrap_or_default(),
            map_index: indices.next().filter(|&index| index != -1),
        };
        self.0.segment(Self::PRIVATE).into_iter().map(private).collect()
    }

    pub fn set_private(self, rewriter: &Rewriter<'m>, index: usize, original: Value<'m>) {
        let position = self.0.segment_range(Self::PRIVATE).nth(index).expect("the private exists");
        rewriter.set_operand(self.0, position, original);
    }

    /// Removes an item of the `private` clause, and its block argument, which must be unused.
    pub fn remove_private(self, rewriter: &Rewriter<'m>, index: usize) {
        rewriter.erase_argument(self.arguments(Self::PRIVATE)[index]);
        let mut privates = self.privates();
        privates.remove(index);
        let originals: Vec<_> = privates.iter().map(|private| private.original).collect();
        rewriter.set_segment(self.0, Self::PRIVATE, &originals);
        rewriter.remove_attribute(self.0, "private_syms");
        rewriter.remove_attribute(self.0, "private_maps");
        if !privates.is_empty() {
            let symbols = rewriter.array(privates.iter().map(|private| rewriter.symbol(private.symbol)));
            rewriter.set_attribute(self.0, "private_syms", symbols);
        }
        if privates.iter().any(|private| private.map_index.is_some()) {
            let indices: Vec<_> = privates.iter().map(|private| private.map_index.unwrap_or(-1)).collect();
            rewriter.set_attribute(self.0, "private_maps", rewriter.i64_array(&indices));
        }
    }
}

impl<'m> Builder<'_, 'm> {
    /// A `target enter data` or `target exit data` with the `device` and `if` clauses of `like`.
    pub fn data_directive(self, kind: ConstructKind, like: Construct<'m>, maps: &[MapInfo<'m>]) -> Construct<'m> {
        let name = match kind {
            ConstructKind::EnterData => "omp.target_enter_data",
            ConstructKind::ExitData => "omp.target_exit_data",
            _ => panic!("{kind:?} neither enters nor exits data"),
        };
        let maps: Vec<_> = maps.iter().map(|info| info.value()).collect();
        let op = self.op(name).segments(&[&[], like.device().as_slice(), like.condition().as_slice(), &maps]).build();
        Construct { op, kind }
    }
}

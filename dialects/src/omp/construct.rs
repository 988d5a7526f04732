//! The five constructs that have map clauses.

use super::{MapInfo, Private};
use crate::ir::{Attribute, Builder, Op, Region, Rewriter, Value, view};
use crate::schema::{Segment, attr, op};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Construct<'m> {
    op: Op<'m>,
    kind: ConstructKind,
}

impl<'m> Construct<'m> {
    pub fn cast(op: Op<'m>) -> Option<Self> {
        let kind = match op.name_bytes() {
            op::OMP_TARGET => ConstructKind::Target,
            op::OMP_TARGET_DATA => ConstructKind::Data,
            op::OMP_TARGET_ENTER_DATA => ConstructKind::EnterData,
            op::OMP_TARGET_EXIT_DATA => ConstructKind::ExitData,
            op::OMP_TARGET_UPDATE => ConstructKind::Update,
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
        self.op.is_marked(attr::NOWAIT)
    }

    pub fn device(self) -> Option<Value<'m>> {
        self.op.segment(Segment::Device).pop()
    }

    /// The condition of the `if` clause.
    pub fn condition(self) -> Option<Value<'m>> {
        self.op.segment(Segment::IfExpr).pop()
    }

    /// The operands of `map_entries`, members included.
    pub fn map_operands(self) -> Vec<Value<'m>> {
        self.op.segment(Segment::MapVars)
    }

    /// Whether a `target data` has `use_device_addr` or `use_device_ptr`.
    pub fn uses_device_addresses(self) -> bool {
        [Segment::UseDeviceAddrVars, Segment::UseDevicePtrVars]
            .into_iter()
            .any(|clause| !self.op.segment_range(clause).is_empty())
    }

    pub fn set_nowait(self, rewriter: &Rewriter<'m>, nowait: bool) {
        if nowait { rewriter.mark(self.op, attr::NOWAIT) } else { rewriter.remove_attribute(self.op, attr::NOWAIT) }
    }

    pub fn set_device(self, rewriter: &Rewriter<'m>, device: Value<'m>) {
        rewriter.set_segment(self.op, Segment::Device, &[device]);
    }

    pub fn set_map(self, rewriter: &Rewriter<'m>, index: usize, info: MapInfo<'m>) {
        let position = self.op.segment_range(Segment::MapVars).nth(index).expect("the entry exists");
        rewriter.set_operand(self.op, position, info.value());
    }

    /// Adds entries after the last. On a target, returns the block arguments that they get.
    pub fn push_maps(self, rewriter: &Rewriter<'m>, infos: &[MapInfo<'m>]) -> Vec<Value<'m>> {
        let mut arguments = Vec::new();
        if let Some(target) = self.as_target() {
            for (position, info) in (self.op.argument_range(Segment::MapVars).end..).zip(infos) {
                arguments.push(rewriter.insert_argument(target.entry(), position, info.value().ty(), info.location()));
            }
        }
        let mut operands = self.map_operands();
        operands.extend(infos.iter().map(|info| info.value()));
        rewriter.set_segment(self.op, Segment::MapVars, &operands);
        arguments
    }

    pub fn push_map(self, rewriter: &Rewriter<'m>, info: MapInfo<'m>) {
        self.push_maps(rewriter, &[info]);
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
            if let Some(indices) = self.op.attribute(attr::PRIVATE_MAPS) {
                let removed_before = |old: i64| positions.partition_point(|&position| (position as i64) < old) as i64;
                let shifted: Vec<_> = indices.dense_elements().map(|old| old - removed_before(old)).collect();
                rewriter.set_attribute(self.op, attr::PRIVATE_MAPS, rewriter.i64_array(&shifted));
            }
        }
        let operands = self.map_operands().into_iter().enumerate();
        let kept = operands.filter(|(position, _)| positions.binary_search(position).is_err());
        rewriter.set_segment(self.op, Segment::MapVars, &kept.map(|(_, map)| map).collect::<Vec<_>>());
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
    Target = op::OMP_TARGET
);

impl<'m> Target<'m> {
    pub fn construct(self) -> Construct<'m> {
        Construct { op: self.0, kind: ConstructKind::Target }
    }

    pub fn body(self) -> Region<'m> {
        self.0.region(0)
    }

    fn entry(self) -> crate::ir::Block<'m> {
        self.body().entry().expect("a target with entries has a block")
    }

    /// What the body calls each of the map operands.
    pub fn map_arguments(self) -> Vec<Value<'m>> {
        self.0.segment_arguments(Segment::MapVars)
    }

    /// What the body calls each of the operands of `has_device_addr`.
    pub fn device_address_arguments(self) -> Vec<Value<'m>> {
        self.0.segment_arguments(Segment::HasDeviceAddrVars)
    }

    /// The loop bounds and the numbers of teams and threads that the host computes for the launch.
    pub fn host_evaluated(self) -> Vec<Value<'m>> {
        self.0.segment(Segment::HostEvalVars)
    }

    /// What the body calls each of those.
    pub fn host_evaluated_arguments(self) -> Vec<Value<'m>> {
        self.0.segment_arguments(Segment::HostEvalVars)
    }

    pub fn set_host_evaluated(self, rewriter: &Rewriter<'m>, values: &[Value<'m>]) {
        assert_eq!(values.len(), self.host_evaluated().len());
        rewriter.set_segment(self.0, Segment::HostEvalVars, values);
    }

    /// Returns what the body calls it.
    pub fn push_host_evaluated(self, rewriter: &Rewriter<'m>, value: Value<'m>) -> Value<'m> {
        let position = self.0.argument_range(Segment::HostEvalVars).end;
        let argument = rewriter.insert_argument(self.entry(), position, value.ty(), self.0.location());
        rewriter.set_segment(self.0, Segment::HostEvalVars, &[self.host_evaluated(), vec![value]].concat());
        argument
    }

    pub fn thread_limit(self) -> Option<Value<'m>> {
        self.0.segment(Segment::ThreadLimit).pop()
    }

    /// The operands of `has_device_addr`, which are maps too.
    pub fn device_address_operands(self) -> Vec<Value<'m>> {
        self.0.segment(Segment::HasDeviceAddrVars)
    }

    /// The operands of `is_device_ptr`, which are maps too.
    pub fn device_pointer_operands(self) -> Vec<Value<'m>> {
        self.0.segment(Segment::IsDevicePtrVars)
    }

    /// Whether it has `has_device_addr` or `is_device_ptr`.
    pub fn uses_device_addresses(self) -> bool {
        [Segment::HasDeviceAddrVars, Segment::IsDevicePtrVars]
            .into_iter()
            .any(|clause| !self.0.segment_range(clause).is_empty())
    }

    pub fn set_device_address(self, rewriter: &Rewriter<'m>, index: usize, info: MapInfo<'m>) {
        let position = self.0.segment_range(Segment::HasDeviceAddrVars).nth(index).expect("the entry exists");
        rewriter.set_operand(self.0, position, info.value());
    }

    pub fn privates(self) -> Vec<Private<'m>> {
        let mut symbols = self.0.attribute(attr::PRIVATE_SYMS).into_iter().flat_map(Attribute::elements);
        let mut indices = self.0.attribute(attr::PRIVATE_MAPS).into_iter().flat_map(Attribute::dense_elements);
        let private = |original| Private {
            original,
            symbol: symbols.next().and_then(Attribute::as_str).unwrap_or_default(),
            map_index: indices.next().filter(|&index| index != -1),
        };
        self.0.segment(Segment::PrivateVars).into_iter().map(private).collect()
    }

    pub fn set_private(self, rewriter: &Rewriter<'m>, index: usize, original: Value<'m>) {
        let position = self.0.segment_range(Segment::PrivateVars).nth(index).expect("the private exists");
        rewriter.set_operand(self.0, position, original);
    }

    /// Removes an item of the `private` clause, and its block argument, which must be unused.
    pub fn remove_private(self, rewriter: &Rewriter<'m>, index: usize) {
        rewriter.erase_argument(self.0.segment_arguments(Segment::PrivateVars)[index]);
        let mut privates = self.privates();
        privates.remove(index);
        let originals: Vec<_> = privates.iter().map(|private| private.original).collect();
        rewriter.set_segment(self.0, Segment::PrivateVars, &originals);
        rewriter.remove_attribute(self.0, attr::PRIVATE_SYMS);
        rewriter.remove_attribute(self.0, attr::PRIVATE_MAPS);
        if !privates.is_empty() {
            let symbols = rewriter.array(privates.iter().map(|private| rewriter.symbol(private.symbol)));
            rewriter.set_attribute(self.0, attr::PRIVATE_SYMS, symbols);
        }
        if privates.iter().any(|private| private.map_index.is_some()) {
            let indices: Vec<_> = privates.iter().map(|private| private.map_index.unwrap_or(-1)).collect();
            rewriter.set_attribute(self.0, attr::PRIVATE_MAPS, rewriter.i64_array(&indices));
        }
    }
}

impl<'m> Rewriter<'m> {
    /// Builds before the first operation of a kernel.
    pub fn at_kernel_start(&self, target: Target<'m>) -> Builder<'_, 'm> {
        self.before(target.entry().first().expect("a block with arguments has a terminator"))
    }
}

impl<'m> Builder<'_, 'm> {
    /// A `target enter data` or `target exit data` with the `device` and `if` clauses of `like`.
    pub fn data_directive(self, kind: ConstructKind, like: Construct<'m>, maps: &[MapInfo<'m>]) -> Construct<'m> {
        let name = match kind {
            ConstructKind::EnterData => op::OMP_TARGET_ENTER_DATA,
            ConstructKind::ExitData => op::OMP_TARGET_EXIT_DATA,
            _ => panic!("{kind:?} neither enters nor exits data"),
        };
        let maps: Vec<_> = maps.iter().map(|info| info.value()).collect();
        let (device, condition) = (like.device(), like.condition());
        let clauses =
            [(Segment::Device, device.as_slice()), (Segment::IfExpr, condition.as_slice()), (Segment::MapVars, &maps)];
        let op = self.op(name).segments(&clauses).build();
        Construct { op, kind }
    }
}

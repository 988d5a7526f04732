//! What one launch does with the host's memory.

use crate::{
    analysis::{
        Facts,
        presence::{Item, Presence, Resident},
        uses::Depth,
    },
    fortran::descriptor::{Described, DescriptorCode},
    model::{
        entry::Entry,
        list::{MapList, by_function},
        section::Section,
        variable::Variable,
    },
    program::Program,
    rewrite::{
        codes::Reason,
        log::Log,
        marks::{DECLARED_SCALAR, LENT, WHOLE_OR_ABSENT},
    },
};
use dialects::{
    ir::{Builder, Value},
    llvm::Function,
    omp::{self, MapFlags, MapInfo, Target},
};
use native::abi;
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

bitflags::bitflags! {
    /// `enum range_use`.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Use: abi::range_use {
        const SENDS = abi::USE_SENDS;
        const RETURNS = abi::USE_RETURNS;
        const WRITES = abi::USE_WRITES;
        const MAY_STAY = abi::USE_MAY_STAY;
        const MAY_COPY = abi::USE_MAY_COPY;
        const WRITTEN_ELSEWHERE = abi::USE_WRITTEN_ELSEWHERE;
    }
}

#[derive(Clone)]
pub struct Launch<'m> {
    pub target: Target<'m>,
    pub ranges: Vec<Range<'m>>,
}

#[derive(Clone)]
pub struct Range<'m> {
    pub name: &'m str,
    pub parameter: usize,
    pub info: MapInfo<'m>,
    pub usage: Use,
    /// None if it is known only at run time.
    pub size: Option<u64>,
    /// For a range that is returned unchanged: whether a part of it may be on the device, and the rest not.
    pub may_be_partly_present: bool,
    bytes: Bytes<'m>,
}

#[derive(Clone, Copy)]
enum Bytes<'m> {
    Mapped(Section<'m>),
    /// All that the descriptor which this maps describes.
    Described(MapInfo<'m>),
}

/// The targets of a module that offloads, each with its ranges.
pub fn launches<'m>(program: &Facts<'m>, log: &mut Log) -> Vec<(MapList<'m>, Result<Launch<'m>, Reason>)> {
    if !omp::has_offload_targets(program.module) || program.size_width() != 64 {
        return Vec::new();
    }
    let lists = log.map_lists(program, |construct| !construct.op().is_marked(LENT));
    let resident = LazyCell::new(|| Resident::of(program));
    let presences: FxHashMap<_, _> = by_function(&lists)
        .into_iter()
        .map(|(function, lists)| (function, Presence::of(program, function, &lists)))
        .collect();
    let with_launch = |list: MapList<'m>| {
        let mut launch = Launch::of(program, &list);
        let presence = Function::around(list.construct.op()).map(|function| &presences[&function]);
        for range in launch.iter_mut().flat_map(|launch| &mut launch.ranges) {
            // There is nothing to save on what the routine's own directives have put on the device.
            let is_held =
                |entry| presence.is_some_and(|at| at.references(list.construct, &Item::of(program, entry)).total() > 0);
            if list.variables[range.parameter].data().any(is_held) {
                range.usage.remove(Use::MAY_STAY);
            }
        }
        let ranges = launch.iter_mut().flat_map(|launch| &mut launch.ranges);
        for range in ranges.filter(|range| range.is_returned_unchanged()) {
            range.may_be_partly_present = range.info.flags().contains(MapFlags::IMPLICIT)
                && !range.info.op().is_marked(WHOLE_OR_ABSENT)
                && resident.may_hold(program.aliases().of_map(range.info));
        }
        (list, launch)
    };
    lists.into_iter().filter(|list| list.construct.as_target().is_some()).map(with_launch).collect()
}

impl<'m> Launch<'m> {
    /// The error says why the launch may touch memory that we cannot list.
    fn of(program: &Program<'m>, list: &MapList<'m>) -> Result<Self, Reason> {
        let (construct, target) = (list.construct, list.target());
        if construct.is_nowait() || construct.op().has_dependences() {
            return Err(Reason::AlreadyAsynchronous);
        }
        if construct.device().is_some() || target.uses_device_addresses() || !list.is_regular {
            return Err(Reason::OwnDevice);
        }
        let reads_unmapped = |private: &omp::Private| {
            private.map_index.is_none() && program.privatizer(private.symbol).is_none_or(|one| one.copy().is_some())
        };
        if target.privates().iter().any(reads_unmapped) {
            return Err(Reason::UnknownPassing);
        }
        let mut ranges = Vec::new();
        for variable in &list.variables {
            let is_bare_shape =
                variable.parent.flags.contains(MapFlags::PRIV) && variable.parent.info.var_type().is_descriptor();
            if !is_bare_shape && !variable.is_constant_literal(program) {
                ranges.push(range_of(program, list, variable)?);
            }
        }
        Ok(Self { target, ranges })
    }

    pub fn kept(&self) -> impl Iterator<Item = &Range<'m>> {
        self.ranges.iter().filter(|range| range.usage.contains(Use::MAY_STAY))
    }
}

impl<'m> Range<'m> {
    /// The first byte, and how many there are.
    pub fn compute(&self, builder: Builder<'_, 'm>) -> (Value<'m>, Value<'m>) {
        self.bytes.compute(builder)
    }

    pub fn is_returned_unchanged(&self) -> bool {
        self.usage == Use::SENDS | Use::RETURNS | Use::MAY_STAY
    }

    pub fn is_only_read(&self) -> bool {
        !self.usage.contains(Use::WRITES)
    }
}

fn range_of<'m>(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Result<Range<'m>, Reason> {
    let data = variable.block().ok_or(Reason::DerivedWithComponents)?;
    if data.info.var_type().may_hold_pointer() {
        return Err(Reason::DerivedWithComponents);
    }
    let is_private_copy = variable.parent.flags.contains(MapFlags::PRIV) && variable.is_one_entry();
    if !is_private_copy && !variable.is_ordinary() {
        return Err(Reason::SpecialModifier);
    }
    let section = Section::of(program, data).filter(|_| data.info.var_ptr().ty().is_default_pointer());
    let mut bytes = Bytes::Mapped(section.ok_or(Reason::UnknownPassing)?);
    if variable.is_privatized() && variable.is_lone_descriptor() {
        bytes = Bytes::Described(variable.parent.info);
    }
    let usage = if variable.parent.info.is_by_copy() { Use::empty() } else { usage_of(program, variable, data) };
    Ok(Range {
        name: variable.name(program),
        parameter: list.position_of(variable),
        info: data.info,
        usage,
        size: data.size(program),
        may_be_partly_present: true,
        bytes,
    })
}

fn usage_of<'m>(program: &Program<'m>, variable: &Variable<'m>, data: &Entry<'m>) -> Use {
    let mut arguments = variable.entries().filter_map(|entry| entry.argument);
    let mut usage = Use::empty();
    usage.set(Use::SENDS, data.flags.contains(MapFlags::TO));
    usage.set(Use::RETURNS, data.flags.contains(MapFlags::FROM));
    // What is not sent comes back changed, written or not.
    let may_write =
        !usage.contains(Use::SENDS) || arguments.any(|argument| program.may_write_through(argument, Depth::Deep));
    usage.set(Use::WRITES, may_write);

    let is_array = data.is_array() && !data.info.op().is_marked(DECLARED_SCALAR);
    let is_plain = (MapFlags::TOFROM | MapFlags::IMPLICIT).contains(data.flags);
    let drops_writes = may_write && !usage.contains(Use::RETURNS);
    if variable.is_shared() && is_array && is_plain && !drops_writes && !variable.is_declare_target(program) {
        usage |= Use::MAY_STAY;
    }
    usage
}

impl<'m> Bytes<'m> {
    fn compute(self, builder: Builder<'_, 'm>) -> (Value<'m>, Value<'m>) {
        let zero = builder.constant(64, 0);
        match self {
            Self::Mapped(section) => {
                let base = section.base(builder);
                (
                    builder.offset(base, section.start(builder)),
                    builder.select(builder.is_null(base), zero, section.size(builder)),
                )
            }
            Self::Described(info) => {
                let descriptor = DescriptorCode { builder, address: info.var_ptr(), ty: info.var_type() };
                let (span, is_empty) = (descriptor.span(), builder.equal(descriptor.allocated_size(), zero));
                (
                    builder.offset(descriptor.data(), span.start),
                    builder.select(is_empty, zero, builder.subtract(span.end, span.start)),
                )
            }
        }
    }
}

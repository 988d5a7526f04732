//! Which variables of a launch may travel as words, and which of their bytes.

use crate::{
    analysis::{
        Facts,
        affine::only_computes,
        fields::plain_fields,
        holders::{mapper_of, may_count_on},
        host_eval::HostEvaluation,
        kernel::{self, Names},
        reach::Indirection,
        sweep::Sweep,
        uses::{Depth, Usage},
    },
    fortran::{descriptor::Described, mappers},
    kernel_edit::by_value::{WORD, kind_of_descriptor},
    kernel_plan::SmallData,
    model::{
        entry::{Entry, descriptor_of_data},
        list::MapList,
        section::Section,
        variable::{Shape, Variable},
    },
    program::address::Address,
    rewrite::{
        codes::Reason,
        log::Log,
        marks::{DECLARED_SCALAR, EXTRA_ARGUMENT, OR_WORDS, PACKED},
    },
};
use dialects::{ir::Type, llvm::Gep, omp::MapFlags};
use indexmap::IndexSet;
use std::{cell::OnceCell, ops::Range};

/// Each scalar costs a question to the runtime. More of those take as long as the copy.
const MOST_SCALARS: usize = 16;
/// The elements for which an array of run-time size has room. It pays for them at each launch, whatever its size.
const ROOM: u64 = 8;
/// An array of so few bytes travels whatever its subscripts are.
const TINY: u64 = 16;

pub struct Item {
    pub data: SmallData,
    /// Whether its size is known before the program runs. If not, `data` has the most that can travel.
    pub is_fixed: bool,
    /// The offset of each scalar that travels.
    pub probes: Vec<u64>,
    /// The parameters whose ranges the launch must compare with its own.
    pub may_overlap: Vec<usize>,
}

pub struct Chooser<'a, 'm> {
    facts: &'a Facts<'m>,
    list: &'a MapList<'m>,
    names: &'a Names<'m>,
    evaluation: OnceCell<HostEvaluation<'a, 'm>>,
    sweep: OnceCell<Sweep<'m>>,
}

impl<'a, 'm> Chooser<'a, 'm> {
    pub fn new(facts: &'a Facts<'m>, list: &'a MapList<'m>, names: &'a Names<'m>) -> Self {
        Self { facts, list, names, evaluation: OnceCell::new(), sweep: OnceCell::new() }
    }

    pub fn items(&self, log: &mut Log) -> Vec<Item> {
        let mut items = Vec::new();
        for variable in &self.list.variables {
            let Some(item) = self.candidate(variable) else { continue };
            match self.check(variable, log).and_then(|()| self.neighbours(variable)) {
                Ok(may_overlap) => items.push(Item { may_overlap, ..item }),
                // Nothing says that it is small.
                Err(_) if !item.is_fixed => {}
                Err(reason) => log.declined(self.list.construct, Some(variable.name(self.facts)), reason),
            }
        }
        items
    }

    fn evaluation(&self) -> &HostEvaluation<'a, 'm> {
        self.evaluation.get_or_init(|| HostEvaluation::of(self.facts, self.list.target()))
    }

    /// None unless the variable is sent whole, is only read, and may be small.
    fn candidate(&self, variable: &Variable<'m>) -> Option<Item> {
        let (facts, data) = (self.facts, variable.block().filter(|_| variable.is_shared())?);
        let (ty, allowed) = (data.info.var_type(), MapFlags::TOFROM | MapFlags::IMPLICIT | MapFlags::ALWAYS);
        let is_special =
            [DECLARED_SCALAR, EXTRA_ARGUMENT, OR_WORDS, PACKED].iter().any(|mark| data.info.op().is_marked(mark));
        let is_sent = data.flags.contains(MapFlags::TO) && allowed.contains(data.flags) && variable.is_whole();
        let fits_shape = match variable.shape() {
            Shape::Scalar | Shape::Array => !ty.is_descriptor() && !data.is_container(),
            Shape::Described(_) => !data.is_derived() && kind_of_descriptor(facts, self.names, variable).is_ok(),
            _ => false,
        };
        if is_special || !is_sent || !fits_shape || facts.layout.extent(ty)?.alignment > WORD {
            return None;
        }
        let is_only_read = kernel::data_usages(facts, variable).into_iter().all(|usage| usage == Usage::Read);
        // Once its descriptor has been passed, the host's kernel no longer reaches the data by this entry.
        let is_parted = variable.is_one_entry() && descriptor_of_data(data.info).is_some();
        if !is_only_read || !(variable.is_used() || (!is_parted && self.evaluation().is_fed_by(variable))) {
            return None;
        }
        Section::of(facts, data)?;
        self.whole(variable, data).or_else(|| self.components(variable))
    }

    fn whole(&self, variable: &Variable<'m>, data: &Entry<'m>) -> Option<Item> {
        let element = Some(data.info.var_type().innermost()).filter(|element| !element.may_hold_pointer())?;
        let (stride, known) = (self.facts.layout.size(element).filter(|&size| size > 0)?, data.size(self.facts));
        // The length of a string is not in its type, so one of run-time size would seem an array of bytes.
        let size = known.or((stride > 1).then_some(ROOM * stride)).filter(|&size| size > 0)?;
        let mut probes = Vec::new();
        for start in (0..size).step_by(stride as usize) {
            self.add_scalars(element, start, &mut probes)?;
        }
        let is_swept =
            || self.sweep.get_or_init(|| Sweep::of(self.facts, self.list.target())).subscripts(self.facts, variable);
        if data.is_array() && known.is_none_or(|size| size > TINY) && is_swept() {
            return None;
        }
        let data = SmallData {
            parameter: self.list.position_of(variable),
            bytes: vec![Range { start: 0, end: size }],
            whole: true,
        };
        Some(Item { data, is_fixed: known.is_some(), probes, may_overlap: Vec::new() })
    }

    /// Of a structure in place, the components that the kernel and its bounds name.
    fn components(&self, variable: &Variable<'m>) -> Option<Item> {
        let (facts, evaluation) = (self.facts, self.evaluation());
        let structure = Some(&variable.parent).filter(|parent| parent.is_structure() && variable.is_one_entry())?;
        let ty = structure.info.var_type();
        let mut fields = plain_fields(facts, structure.argument?, ty, &|_| true)?;

        let own = Address::of(facts, structure.info.var_ptr());
        let traced: IndexSet<_> = evaluation.ops().collect();
        let mut starts: IndexSet<_> = traced.iter().flat_map(|op| op.operands()).collect();
        starts.retain(|&start| start.ty().is_pointer() && Address::of(facts, start) == own);
        // The first component has the structure's address too.
        starts.retain(|start| start.definition().and_then(Gep::cast).is_none_or(|gep| gep.element_type() != ty));
        for start in starts {
            fields.extend(plain_fields(facts, start, ty, &|op| traced.contains(&op))?);
        }
        fields.sort_by_key(|field| (field.bytes.start, field.bytes.end));

        let (size, mut bytes, mut probes) = (facts.layout.size(ty)?, Vec::<Range<u64>>::new(), Vec::new());
        for field in &fields {
            self.add_scalars(field.ty, field.bytes.start, &mut probes)?;
            let words = field.bytes.start / WORD * WORD..field.bytes.end.next_multiple_of(WORD).min(size);
            match bytes.last_mut() {
                Some(last) if words.start <= last.end => last.end = last.end.max(words.end),
                _ => bytes.push(words),
            }
        }
        let named: Vec<_> = fields.iter().map(|field| field.bytes.start as i64..field.bytes.end as i64).collect();
        if probes.is_empty() || !evaluation.stays_within(variable, Indirection::Address, &named) {
            return None;
        }
        let data = SmallData { parameter: self.list.position_of(variable), bytes, whole: false };
        Some(Item { data, is_fixed: true, probes, may_overlap: Vec::new() })
    }

    /// Adds the offsets of the scalars of an object at `start`. None if that makes too many.
    fn add_scalars(&self, ty: Type<'m>, start: u64, offsets: &mut Vec<u64>) -> Option<()> {
        let layout = &self.facts.layout;
        if let Some((count, element)) = ty.as_array() {
            let stride = layout.size(element).filter(|&size| size > 0)?;
            return (0..count).try_for_each(|index| self.add_scalars(element, start + index * stride, offsets));
        }
        if let Some(fields) = ty.fields().filter(|_| ty.is_named_structure()) {
            let mut fields = fields.into_iter().enumerate();
            return fields.try_for_each(|(index, field)| {
                self.add_scalars(field, start + layout.field_offset(ty, index)?, offsets)
            });
        }
        if !offsets.contains(&start) {
            offsets.push(start);
        }
        (offsets.len() <= MOST_SCALARS).then_some(())
    }

    fn check(&self, variable: &Variable<'m>, log: &Log) -> Result<(), Reason> {
        let (facts, construct) = (self.facts, self.list.construct);
        match () {
            () if construct.is_nowait() || construct.op().has_dependences() => Err(Reason::AlreadyAsynchronous),
            () if self.names.finds(facts, variable) => Err(Reason::DescriptorGlobal),
            () if self.has_declared_mapper(variable) => Err(Reason::SpecialModifier),
            () if self.list.duplicates(facts, variable).next().is_some() => Err(Reason::MappedTwice),
            () if !only_computes(facts, self.list.target()) || self.evaluation().may_call() => {
                Err(Reason::KernelReachesMore)
            }
            () if !log.can_change_kernels(facts) => Err(Reason::NoPlan),
            () => Ok(()),
        }
    }

    fn has_declared_mapper(&self, variable: &Variable<'m>) -> bool {
        let is_declared = |entry| mapper_of(self.facts, entry).is_none_or(mappers::is_declared);
        variable.entries().any(|entry| entry.info.mapper().is_some() && is_declared(entry))
    }

    /// The plain entries that may overlap the variable. Any other must be known to do without it.
    fn neighbours(&self, variable: &Variable<'m>) -> Result<Vec<usize>, Reason> {
        let (facts, aliases, own) = (self.facts, self.facts.aliases(), variable.object());
        let (storage, mut neighbours) = (aliases.of_map(own.info), Vec::new());
        for (parameter, other) in self.list.variables.iter().enumerate() {
            let is_apart = other.parent.flags.intersects(MapFlags::PRIV | MapFlags::LITERAL | MapFlags::ATTACH);
            if other.parent.index == variable.parent.index || other.parent.info.is_by_copy() || is_apart {
                continue;
            }
            let holds_others = own.info.var_type().may_hold_pointer();
            if holds_others && !self.moves_itself(other) && may_count_on(facts, own, other) {
                return Err(Reason::SharedWithRecord);
            }
            let is_plain = |block: &&Entry<'m>| {
                !block.info.var_type().may_hold_pointer()
                    && block.info.mapper().is_none()
                    && Section::of(facts, block).is_some()
            };
            if let Some(block) = other.block().filter(is_plain) {
                neighbours.extend(aliases.may_share(aliases.of_map(block.info), storage).then_some(parameter));
                continue;
            }
            let reached = other.entries().flat_map(|entry| aliases.reachable_from(aliases.of_map(entry.info)));
            let shared: Vec<_> = reached.filter(|&reached| aliases.may_share(reached, storage)).collect();
            let may_write = self.may_write(other) && shared.iter().any(|&reached| aliases.may_alias(reached, storage));
            if may_write || !(shared.is_empty() || self.moves_itself(other)) {
                return Err(Reason::SharedWithRecord);
            }
        }
        Ok(neighbours)
    }

    /// Whether the variable's own maps make each copy that a map of the same data would.
    fn moves_itself(&self, variable: &Variable<'m>) -> bool {
        let needed = if self.may_write(variable) { MapFlags::TOFROM } else { MapFlags::TO };
        let moves = variable.data().all(|entry| entry.flags.contains(needed));
        moves && variable.is_whole() && !self.has_declared_mapper(variable)
    }

    fn may_write(&self, variable: &Variable<'m>) -> bool {
        let mut arguments = variable.entries().filter_map(|entry| entry.argument);
        variable.is_privatized() || arguments.any(|argument| self.facts.may_write_through(argument, Depth::Deep))
    }
}

//! How an optional dummy gets into a map.

use super::remote;
use crate::{
    analysis::Facts,
    fortran::{
        built::BuiltDescriptor,
        copies::{built_from, copied_from, copy_into},
        descriptor::{Descriptor, Elements},
        names::host_procedure,
    },
    model::{
        entry::{Entry, descriptor_mapped_by, descriptor_of_data},
        list::MapList,
        variable::Variable,
    },
    rewrite::codes::Reason,
};
use dialects::{
    ir::{Block, Op, Type, Use, Value},
    llvm::{Function, Instruction, tested_for_address},
    omp::{self, MapInfo},
};

/// The outermost procedure around a construct, and the name of a dummy.
pub type Owner<'m> = (Option<&'m str>, &'m str);

/// An item that may be absent.
#[derive(Clone)]
pub struct Absent<'m> {
    pub variable: Variable<'m>,
    pub owner: Owner<'m>,
    /// It is null if the dummy is absent.
    pub address: Value<'m>,
    pub passing: Passing<'m>,
    /// The positions of the members whose subscripts select elements even behind a blank descriptor.
    pub sections: Vec<usize>,
    /// The entries that `omp-repair-components` has emptied. The kernel finds the item by their address too.
    pub placeholders: Vec<MapInfo<'m>>,
    /// The uses that read through the address before the construct, whether it is null or not.
    pub reads: Vec<Use<'m>>,
    /// Those that read the data of its components.
    pub remote_reads: Vec<Use<'m>>,
    /// The type of the data, if that is read in any case.
    pub object: Option<Type<'m>>,
    /// What the privatizer expects the elements to be, if it copies them with Fortran's runtime.
    pub elements: Option<Elements>,
    /// Whether the construct can tell that the dummy is there, and so check that its data is on the device.
    pub checks_presence: bool,
}

#[derive(Clone, Copy)]
pub enum Passing<'m> {
    /// The address is that of the data, and nothing but the runtime reads it.
    Bare,
    /// The address is that of one object, which the launch or the kernel reads in any case.
    Object,
    /// The address is that of a descriptor, and this one is mapped: a copy of it, or itself.
    Described(Descriptor<'m>),
}

impl<'m> Absent<'m> {
    /// None if the dummy is surely present, or the kernel has a plain copy of it, which is another repair's.
    pub fn find(
        facts: &Facts<'m>,
        list: &MapList<'m>,
        variable: &Variable<'m>,
        name: &'m str,
    ) -> Result<Option<Self>, Reason> {
        let (info, construct) = (variable.parent.info, list.construct.op());
        // An internal procedure finds a bare address in a descriptor too, but in one that is always filled.
        let may_be_unfilled = |copy: &Descriptor<'m>| {
            copy_into(copy.address).is_some_and(|(filling, _)| !facts.dominates(filling, construct))
        };
        let descriptor = descriptor_mapped_by(info).or_else(|| descriptor_of_data(info).filter(may_be_unfilled));
        let address = descriptor.map_or(info.var_ptr(), |descriptor| copied_from(descriptor.address));
        let is_plain_copy = descriptor.is_none() && variable.is_one_entry() && !variable.is_shared();
        let built_from = built_from(address);
        let address_of_dummy = built_from.unwrap_or(address);
        if is_plain_copy || !may_be_null(address_of_dummy) || is_guarded(facts, address_of_dummy, construct) {
            return Ok(None);
        }
        let sections = sections(variable);
        let of_sections = sections.iter().flat_map(|&position| variable.parts()[position].info.bounds());
        let all_bounds = info.bounds().into_iter().chain(of_sections);
        let mut ends = all_bounds.flat_map(|bounds| bounds.lower().into_iter().chain(bounds.upper()));
        if built_from.is_some() || ends.any(|end| end.ty().integer_width() != Some(64)) {
            return Err(Reason::UnknownPassing);
        }

        if !sections.is_empty() && address.definition().is_some_and(|op| !facts.dominates(op, construct)) {
            return Err(Reason::UnknownPassing);
        }

        let reads_of = |name: Value<'m>| name.uses().into_iter().filter(move |one| is_read(name, one.op));
        let names = names_of(facts, address);
        let remote_reads = remote::reads(facts, variable, &names);
        let mut reads: Vec<_> = names.into_iter().flat_map(reads_of).collect();
        reads.retain(|one| facts.dominates(one.op, construct));
        let data = variable.object().info.var_type();
        let has_components = variable.parts().len() > usize::from(descriptor.is_some()) || !reads.is_empty();
        let mut uses = variable.parent.argument.into_iter().flat_map(Value::uses);
        let is_copied_inside = descriptor.is_none() && uses.any(|one| omp::inner_copy(one).is_some());
        let object = Some(data).filter(|ty| (ty.is_named_structure() && has_components) || is_copied_inside);
        let passing = match descriptor {
            Some(descriptor) => Passing::Described(descriptor),
            None if object.is_some() && info.bounds().is_empty() => Passing::Object,
            None if variable.is_one_entry() && !is_copied_inside => Passing::Bare,
            None => return Err(Reason::UnknownPassing),
        };
        if facts.layout.size(info.var_type()).is_none() {
            return Err(Reason::NoFixedSize);
        }
        let built = variable.privatizers.iter().flat_map(|privatizer| privatizer.op().descendants());
        let elements = built.flat_map(Op::results).find_map(|value| BuiltDescriptor::of(value)?.elements());
        let twins = list.duplicates(facts, variable).filter(|twin| twin.is_placeholder(facts));
        let placeholders = twins.map(|twin| twin.parent.info).collect();
        let is_at_hand = address.definition().is_none_or(|op| facts.dominates(op, construct));
        let checks_presence = omp::has_offload_targets(facts.module) && (object.is_none() || is_at_hand);
        let procedure = Function::around(construct).map(|own| host_procedure(own).unwrap_or(own.name()));
        let (owner, variable) = ((procedure, name), variable.clone());
        Ok(Some(Self {
            variable,
            owner,
            address,
            passing,
            sections,
            placeholders,
            reads,
            remote_reads,
            object,
            elements,
            checks_presence,
        }))
    }
}

/// The members for the data behind a descriptor, if a clause of the variable has subscripts.
fn sections(variable: &Variable) -> Vec<usize> {
    let has_subscripts = variable.entries().any(|entry| entry.info.name().is_some_and(|name| name.contains('(')));
    let is_array = |member: &Entry| member.is_pointee() && member.is_array();
    (0..variable.parts().len()).filter(|&position| has_subscripts && is_array(&variable.parts()[position])).collect()
}

/// A selection of two addresses is the work of a repair.
fn may_be_null(address: Value) -> bool {
    let is_storage = matches!(Instruction::defining(address), Instruction::Alloca(_) | Instruction::AddressOf(_));
    let is_null = |value: Value| value.definition().is_some_and(Op::is_zeroed);
    !is_storage && !address.definition().is_some_and(|op| op.is_selection() && !op.operands().any(is_null))
}

/// The address, and the block arguments and selections in which flang merges it, if the dummy is present, with null if not.
fn names_of<'m>(facts: &Facts<'m>, address: Value<'m>) -> Vec<Value<'m>> {
    let passed = address.uses().into_iter().filter(|one| one.op.successors().next().is_some());
    let arguments = passed.flat_map(|one| one.op.branch_arguments()).filter(|&(value, _)| value == address);
    let is_address_or_null = |&argument: &Value<'m>| {
        let (block, _) = argument.as_argument().expect("a branch passes values to arguments");
        let branches = facts.flow_around(block).predecessors(block).filter_map(Block::terminator).collect::<Vec<_>>();
        let mut incoming = branches.into_iter().flat_map(Op::branch_arguments).filter(|&(_, to)| to == argument);
        incoming.all(|(value, _)| value == address || value.definition().is_some_and(Op::is_zeroed))
    };
    let picks_null = |op: &Op| op.is_selection() && op.operand(2).definition().is_some_and(Op::is_zeroed);
    let selections = address.uses().into_iter().map(|one| one.op).filter(picks_null).map(Op::result);
    arguments.map(|(_, argument)| argument).filter(is_address_or_null).chain(selections).chain([address]).collect()
}

fn is_read<'m>(address: Value<'m>, user: Op<'m>) -> bool {
    match Instruction::of(user) {
        Instruction::Gep(_) | Instruction::Load { .. } => true,
        Instruction::Copy { from, .. } => from == address,
        _ => false,
    }
}

/// Whether `op` runs only after a test has found that `address` is not null.
fn is_guarded<'m>(facts: &Facts<'m>, address: Value<'m>, op: Op<'m>) -> bool {
    for home in std::iter::once(op).chain(op.ancestors()).filter_map(Op::block) {
        let flow = facts.flow_around(home);
        for block in std::iter::successors(Some(home), |&block| flow.dominator(block)) {
            let [before] = flow.predecessors(block).collect::<Vec<_>>()[..] else { continue };
            let Some(branch) = before.terminator() else { continue };
            let is_taken = branch.successors().next() == Some(block) && branch.successors().nth(1) != Some(block);
            if is_taken && branch.branch_condition().and_then(tested_for_address) == Some(address) {
                return true;
            }
        }
    }
    false
}

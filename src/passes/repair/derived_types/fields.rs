//! An update to the device reaches the plain components of a structure of which only some are there.
//!
//! The runtime skips an entry that is only partly present. So a call sends each field by itself, if not all are. The
//! other way there is no such repair: a field between two that are listed has room on the device, and no value.

use crate::{
    analysis::Facts,
    fortran::mappers,
    model::{entry::Entry, variable::Variable},
    program::Program,
    rewrite::{helpers::Helper, log::Log, pass::Pass, transfer},
};
use dialects::{
    ir::{Rewriter, Type},
    omp::{self, Construct, ConstructKind, MapFlags, Mapper},
};

/// The attribute on an update that has the calls.
const SENDS_FIELDS: &str = "offload_opt.sends_fields";

pub struct Fields;

pub struct Plan<'m> {
    construct: Construct<'m>,
    structure: Entry<'m>,
    /// Without the padding at its end.
    size: u64,
    /// The offset and the size of each field.
    fields: Vec<[i64; 2]>,
}

impl<'m> Pass<'m> for Fields {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let is_wanted = |construct: Construct| {
            let is_update = construct.kind() == ConstructKind::Update && !construct.op().is_marked(SENDS_FIELDS);
            is_update && omp::has_offload_targets(facts.module)
        };
        let mut plans = Vec::new();
        for list in log.map_lists(facts, is_wanted).iter().filter(|list| list.is_regular) {
            plans.extend(list.variables.iter().filter_map(|variable| plan(facts, list.construct, variable)));
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let name = program.symbols.fresh_name("offload_opt.fields");
        let table = rewriter.at_module_end(program.module.location()).table_constant(&name, plan.fields.as_flattened());
        program.symbols.insert(table.op());
        let base = plan.structure.base(rewriter.before(plan.construct.op()));
        let builder = rewriter.before(transfer::ahead_of(rewriter, plan.construct));
        let [size, count] = [plan.size, plan.fields.len() as u64].map(|number| builder.constant(64, number as i64));
        Helper::SendFields.call_for(program, builder, plan.construct, &[base, size, builder.address_of(&name), count]);
        rewriter.mark(plan.construct.op(), SENDS_FIELDS);
    }
}

fn plan<'m>(program: &Program<'m>, construct: Construct<'m>, variable: &Variable<'m>) -> Option<Plan<'m>> {
    let structure = variable.block().filter(|one| one.is_structure() && one.flags.contains(MapFlags::TO))?;
    let ty = structure.info.var_type();
    let ops = program.module.regions().flat_map(|region| region.blocks()).flat_map(|block| block.ops());
    // A mapper of the user's says what moves.
    if ops.filter_map(Mapper::cast).any(|mapper| mapper.ty() == ty && mappers::is_declared(mapper)) {
        return None;
    }
    let size = program.layout.size(ty)? - program.layout.tail_padding(ty)?;
    let fields = plain_fields(program, ty, 0)?;
    let is_divisible = fields.first().is_some_and(|&[_, first]| (first as u64) < size);
    is_divisible.then(|| Plan { construct, structure: structure.clone(), size, fields })
}

fn plain_fields<'m>(program: &Program<'m>, structure: Type<'m>, start: u64) -> Option<Vec<[i64; 2]>> {
    let mut fields = Vec::new();
    for (number, ty) in structure.fields()?.into_iter().enumerate() {
        let (offset, size) = (start + program.layout.field_offset(structure, number)?, program.layout.size(ty)?);
        if ty.is_named_structure() {
            fields.extend(plain_fields(program, ty, offset)?);
        } else if size > 0 && !ty.may_hold_pointer() {
            fields.push([offset as i64, size as i64]);
        }
    }
    Some(fields)
}

//! A structure is mapped before the listed components that it may hold under a second name.
//!
//! ```text
//! omp.target map(to: mesh%cells) map(tofrom: m)   =>   omp.target map(tofrom: m) map(to: mesh%cells)
//! ```
//!
//! The runtime does not extend what an earlier entry has allocated. The structure moves up, and the other entries keep
//! their order. It must bring no data but its own bytes and whole allocatable components, and it overtakes nothing
//! in which it may lie. So what it overtakes is inside it or apart from it. It must make the copies of all that it may
//! hide. A structure that is there only for listed components may bring their data, if it overtakes none of that.

use crate::{
    analysis::Facts,
    kernel_edit::change::Edit,
    kernel_plan::Change,
    model::{
        entry::{Entry, descriptor_of_data},
        list::MapList,
        variable::{Shape, Variable},
    },
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        log::Log,
        marks::{OWNED_DATA, PREPARED},
        pass::Pass,
    },
};
use dialects::{
    ir::{Rewriter, Type},
    omp::{ConstructKind, MapFlags},
};

pub struct WholeFirst;

impl<'m> Pass<'m> for WholeFirst {
    type Plan = Edit<'m>;
    const REPEATS: bool = true;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Edit<'m>> {
        let lists = log.map_lists(facts, |construct| {
            construct.kind() != ConstructKind::Update && !construct.op().is_marked(PREPARED)
        });
        lists.iter().filter(|list| list.is_regular).filter_map(|list| plan(facts, list, log)).collect()
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, edit: Edit<'m>) {
        edit.apply(program, rewriter);
    }
}

fn plan<'m>(facts: &Facts<'m>, list: &MapList<'m>, log: &mut Log) -> Option<Edit<'m>> {
    let variables = &list.variables;
    let (part, whole) = (0..variables.len()).find_map(|whole| Some((first_part(facts, list, whole)?, whole)))?;
    let parameters = (part..variables.len()).filter(|&position| position != whole && variables[position].is_shared());
    let change = Change::MoveLast { parameters: parameters.collect() };
    let (edit, target) = (Edit::plan(facts, list, &change).ok()?, list.construct.as_target());
    let name = Some(variables[part].name(facts));
    if target.is_some() && !log.can_change_kernels(facts) {
        log.declined(list.construct, name, Reason::NoPlan);
        return None;
    }
    log.did(list.construct, name, Action::MappedAfterStructure);
    target.into_iter().for_each(|target| log.changed(facts, target, change.clone()));
    Some(edit)
}

/// The position to which the variable at `whole` must and can move.
fn first_part<'m>(facts: &Facts<'m>, list: &MapList<'m>, whole: usize) -> Option<usize> {
    let (variables, structure) = (&list.variables, lone_structure(&list.variables[whole])?);
    let (ty, aliases) = (structure.info.var_type(), facts.aliases());
    let may_meet = |entry: &Entry<'m>| aliases.may_lead_to(aliases.of_map(structure.info), aliases.of_map(entry.info));
    let is_part = |variable: &Variable<'m>| {
        let parent = &variable.parent;
        variable.is_shared() && parent.is_container() && holds(ty, parent.info.var_type()) && may_meet(parent)
    };
    let part = variables[..whole].iter().position(is_part)?;
    let can_overtake = |variable: &Variable<'m>| {
        let is_covered = |data: &Entry<'m>| {
            let is_component = is_part(variable) && !data.is_pointee();
            let is_inside = is_component || !may_contain(facts, data, ty);
            is_inside && structure.flags.contains(data.flags & MapFlags::TOFROM)
        };
        let is_apart = |data: &Entry<'m>| {
            let shares = |own: &Entry<'m>| aliases.may_share(aliases.of_map(own.info), aliases.of_map(data.info));
            (is_part(variable) && !data.is_pointee())
                || !variables[whole].components().filter(|own| own.is_pointee()).any(shares)
        };
        let is_larger_part = variable.parent.is_container() && !is_part(variable) && may_meet(&variable.parent);
        variable.is_ordinary()
            && !is_larger_part
            && variable.data().all(is_apart)
            && variable.data().filter(|data| may_meet(data)).all(is_covered)
    };
    // These stay where they are, so the others overtake them.
    let is_scalar =
        |variable: &Variable<'m>| matches!(variable.shape(), Shape::Scalar) && !variable.parent.is_derived();
    let is_safe = variables[part..whole].iter().filter(|variable| variable.is_shared()).all(can_overtake)
        && variables[part..].iter().all(|variable| variable.is_shared() || is_scalar(variable))
        && list.duplicates(facts, &variables[part]).next().is_none();
    is_safe.then_some(part)
}

/// The entry for the variable, if that is structures, and the variable maps no data but what they own, whole,
/// or the components that flang has mapped them for.
fn lone_structure<'g, 'm>(variable: &'g Variable<'m>) -> Option<&'g Entry<'m>> {
    let structure = variable.object();
    let is_whole = structure.is_derived() && !structure.is_container();
    let is_inside = |entry: &Entry<'m>| {
        let is_plain =
            entry.is_ordinary() || (MapFlags::ORDINARY.contains(entry.flags) && entry.info.op().is_marked(OWNED_DATA));
        is_plain && (!entry.is_pointee() || entry.info == structure.info || variable.added_whole().is_some())
    };
    (is_whole && variable.is_shared() && variable.entries().all(is_inside)).then_some(structure)
}

/// Whether a structure of the type `structure` may lie in `data`.
fn may_contain<'m>(program: &Program<'m>, data: &Entry<'m>, structure: Type<'m>) -> bool {
    let element = data.info.var_type().innermost();
    // An array such as `cells%x` is made of structures, if they have no other component.
    let fills_structures = data.is_array() && program.layout.size(element) == program.layout.size(structure);
    // A polymorphic object is more than its declared type, and bytes may be anything.
    let is_described = data.is_pointee() || descriptor_of_data(data.info).is_some();
    let may_be_more = is_described && (element.is_named_structure() || program.layout.size(element) <= Some(1));
    holds(element, structure) || (fills_structures && holds(structure, element)) || may_be_more
}

/// Whether an object of the type `outer` is or has one of the type `inner`.
fn holds<'m>(outer: Type<'m>, inner: Type<'m>) -> bool {
    let outer = outer.innermost();
    outer == inner.innermost() || outer.fields().into_iter().flatten().any(|field| holds(field, inner))
}

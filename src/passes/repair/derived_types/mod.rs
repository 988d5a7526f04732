//! `omp-repair-records`: a structure moves with its allocatable components, and with nothing else.
//!
//! flang gives some maps of structures a mapper of its own making, and others none. Those mappers count no
//! reference to the structure, drop `always` and `delete`, follow pointers, pass over the user's mappers,
//! and walk each field of a plain structure. Each entry that holds whole structures gets ours, or none:
//!
//! ```text
//! %s = map %structure, !cell (tofrom) mapper(@flangs) members(%added) partial_map
//!
//! %s = map %structure, !cell (tofrom) mapper(@offload_opt.cell)
//! llvm.func @.omp_mapper.offload_opt.cell(...) { llvm.call @map_derived(@table_of_cell, ...) }
//! ```
//!
//! The function lists the structures as one block, with the entry's own map type. So the block is counted
//! and copied as it would be with no mapper. Then it lists the data of each allocated component, at any
//! depth, and attaches it: that is what OpenMP says a structure's map stands for. It reads the descriptors
//! when the runtime calls it, as flang's mappers do. No parameter of a kernel changes.
//!
//! An entry that names a mapper of the user's gets ours too, which runs that mapper's code. LLVM's function for it
//! counts no reference either. A polymorphic structure gets one even if its declared type needs none, as the dynamic
//! type may be longer, and have allocatable components.
//!
//! A launch leaves out the allocatables that its kernel cannot reach: see [`unreached`].
//!
//! Four things stay as programs have come to rely on them:
//!
//! - A component that the same directive lists is left to its own entry.
//! - Where flang's `enter data` moved only the structure, ours takes provisional references to the components:
//!   see `runtime/helpers/provisional.h`.
//! - Where flang's launch followed all pointers, those that its kernel may use are still followed.
//! - Where flang's launch moved only the components that the kernel names, and the kernel provably uses
//!   nothing else, the entry is left as it is.

mod declared;
mod emit;
mod fields;
mod plan;
mod traversal;
mod types;
mod unreached;
mod usage;

use crate::{
    analysis::Facts,
    diagnostic::Diagnostic,
    model::{list::MapList, section::Section, variable::Variable},
    program::Program,
    rewrite::{
        codes::Reason,
        editor::Editor,
        helpers::Helper,
        log::Log,
        marks::{OWNED_DATA, PREPARED},
        pass::{Body, Definition, Pass, Stage, drive},
        runtime::Runtime,
    },
};
use dialects::{
    ir::{Rewriter, Value},
    omp::{self, Construct, ConstructKind, MapFlags, MapInfo},
};
use emit::Recipe;
use plan::{Fix, NewMapper, Planner, holds_derived};
use rustc_hash::FxHashMap;
use types::Types;

pub static PASS: Definition = Definition {
    name: "omp-repair-records",
    summary: "Map a structure as one block, with its allocatable components at any depth",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| {
        drive(fields::Fields, rewriter, log);
        drive(Structures::default(), rewriter, log);
    }),
};

#[derive(Default)]
struct Structures<'m> {
    /// The names of the mappers made so far.
    mappers: FxHashMap<Recipe<'m>, String>,
}

/// The variables of one construct that change.
struct Plan<'m> {
    construct: Construct<'m>,
    variables: Vec<(Variable<'m>, Vec<Fix<'m>>)>,
    leaving: Vec<Leaving<'m>>,
}

/// The data of a component that an exit lists.
struct Leaving<'m> {
    section: Section<'m>,
    descriptor: Value<'m>,
    copies_back: bool,
}

/// The attribute on an exit that drops provisional references.
const RELEASES: &str = "offload_opt.releases_provisional";

impl<'m> Pass<'m> for Structures<'m> {
    type Plan = Plan<'m>;

    fn plan(&mut self, facts: &Facts<'m>, log: &mut Log) -> Vec<Plan<'m>> {
        let mut lists = log.map_lists(facts, |construct| !construct.op().is_marked(PREPARED));
        lists.retain(|list| list.is_regular);
        let mut entries = lists.iter().flat_map(|list| &list.variables).flat_map(Variable::entries);
        if !entries.any(holds_derived) || !omp::has_offload_targets(facts.module) {
            return Vec::new();
        }
        let types = Types::of(facts);
        let mut plans = Vec::new();
        for list in &lists {
            let planner = Planner { program: facts, types: &types, list };
            let variables =
                list.variables.iter().map(|variable| (variable.clone(), plan_variable(&planner, variable, log)));
            let variables: Vec<_> = variables.filter(|(_, fixes)| !fixes.is_empty()).collect();
            let mut leaving = leaving(facts, list);
            leaving.retain(|_| !list.construct.op().is_marked(RELEASES));
            if !variables.is_empty() || !leaving.is_empty() {
                plans.push(Plan { construct: list.construct, variables, leaving });
            }
        }
        plans
    }

    fn apply(&mut self, program: &mut Program<'m>, rewriter: &Rewriter<'m>, plan: Plan<'m>) {
        let (before, after) = (rewriter.before(plan.construct.op()), rewriter.after(plan.construct.op()));
        for Leaving { section, descriptor, copies_back } in plan.leaving {
            let copies_back = after.constant(1, copies_back.into());
            let arguments = [descriptor, section.base(before), section.start(after), section.size(after), copies_back];
            Helper::ReleaseComponent.call_for(program, after, plan.construct, &arguments);
            rewriter.mark(plan.construct.op(), RELEASES);
        }
        // A mapper is not told its device, so it asks about the default one.
        let has_mapper =
            plan.variables.iter().flat_map(|(_, fixes)| fixes).any(|fix| matches!(fix.mapper, NewMapper::Ours(_)));
        if has_mapper && plan.construct.device().is_some() && plan.construct.kind() != ConstructKind::Data {
            let last = Helper::ChooseDevice.call_for(program, before, plan.construct, &[]).expect("it has a result");
            Runtime::SetDefaultDevice.call(program, rewriter.after(plan.construct.op()), &[last]);
        }
        // The mapper reads the descriptor, and the frame may be gone when a deferred directive runs.
        let reads_frame = |(variable, fixes): &(Variable, Vec<Fix>)| {
            let is_described = |fix: &Fix| matches!(&fix.mapper, NewMapper::Ours(own) if own.site.form.is_some());
            variable.has_temporary_descriptor()
                && fixes.iter().any(|fix| {
                    variable.entries().nth(fix.position).is_some_and(|entry| variable.is_itself(entry))
                        && is_described(fix)
                })
        };
        if plan.construct.body().is_none() && plan.variables.iter().any(reads_frame) {
            plan.construct.set_nowait(rewriter, false);
        }
        let mut editor = Editor::new(rewriter, plan.construct);
        for (variable, fixes) in plan.variables {
            // A size of run time needs the construct's clauses, so its map has to stand behind them.
            let is_sized_late = fixes.iter().any(|fix| fix.has_dynamic_size);
            let mut variable = if is_sized_late { editor.renew(&variable) } else { editor.own(&variable) };
            let entries: Vec<_> = variable.entries().cloned().collect();
            for fix in fixes {
                let entry = &entries[fix.position];
                let name = match fix.mapper {
                    NewMapper::None => None,
                    NewMapper::Bytes(count) => {
                        entry
                            .info
                            .set_var_type(rewriter, rewriter.array_type(rewriter.integer_type(8), count as usize));
                        None
                    }
                    NewMapper::Declared(mapper) => Some(mapper.name()),
                    NewMapper::Ours(recipe) => {
                        if recipe.traversal.maps_only_owned_data() {
                            rewriter.mark(entry.info.op(), OWNED_DATA);
                        }
                        let name = self.mappers.entry(recipe);
                        Some(name.or_insert_with_key(|recipe| emit::mapper(program, rewriter, recipe)).as_str())
                    }
                };
                entry.info.set_mapper(rewriter, None);
                entries[fix.mapper_part.unwrap_or(fix.position)].info.set_mapper(rewriter, name);
                // No later pass trims an entry that has a mapper.
                if name.is_some() && is_only_original(&variable) {
                    entry.info.set_flags(rewriter, entry.flags.without(MapFlags::FROM));
                }
                if fix.has_dynamic_size && name.is_some() {
                    map_dynamic_type(program, rewriter, plan.construct, entry.info);
                }
                if fix.becomes_whole {
                    let before = variable.clone();
                    editor.retain_members(&mut variable, |member| !before.has_added(member));
                    entry.info.clear_partial(rewriter);
                }
            }
        }
        editor.finish();
    }
}

fn plan_variable<'m>(planner: &Planner<'_, 'm>, variable: &Variable<'m>, log: &mut Log) -> Vec<Fix<'m>> {
    let (program, construct) = (planner.program, planner.list.construct);
    let name = variable.name(program);
    let mut fixes = Vec::<Fix>::new();
    for (position, entry) in variable.entries().enumerate().filter(|(_, entry)| holds_derived(entry)) {
        let is_dropped = fixes.iter().any(|fix| fix.becomes_whole) && variable.has_added(entry);
        if is_dropped {
            continue;
        }
        match planner.plan(variable, position, entry) {
            Ok(None) => {}
            Ok(Some(fix)) if fix.becomes_whole && uses_added_member(variable) => {
                log.declined(construct, Some(name), Reason::MemberInUse);
            }
            Ok(Some(mut fix)) => {
                log.did(construct, Some(name), fix.action);
                if let Some(assumption) = fix.assumption.take() {
                    log.assume(program, planner.list.target(), assumption);
                }
                fixes.push(fix);
            }
            Err(reason) => {
                log.declined(construct, Some(name), reason);
                let text = format!("the allocatable components of '{name}' may not move with it: {}", reason.text());
                let warning = Diagnostic::warning(construct.op().location(), text);
                log.say(warning.help("list each component that the device needs"));
            }
        }
    }
    fixes
}

/// There are none for a deferred exit, as nothing can follow it in its task.
fn leaving<'m>(program: &Program<'m>, list: &MapList<'m>) -> Vec<Leaving<'m>> {
    if list.construct.kind() != ConstructKind::ExitData || list.construct.is_nowait() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for variable in &list.variables {
        for member in variable.components().filter(|part| part.is_pointee()) {
            let copies_back = member.flags.contains(MapFlags::FROM);
            let parts = Section::of(program, member).zip(member.holder());
            found.extend(parts.map(|(section, descriptor)| Leaving { section, descriptor, copies_back }));
        }
    }
    found
}

/// The declared type's part alone may be resident, and then has to do.
fn map_dynamic_type<'m>(
    program: &mut Program<'m>,
    rewriter: &Rewriter<'m>,
    construct: Construct<'m>,
    structure: MapInfo<'m>,
) {
    let at = rewriter.before(structure.op());
    let declared = at.constant(64, program.layout.size(structure.var_type()).expect("the plan has measured it") as i64);
    let size = Helper::DynamicSize
        .call_for(program, at, construct, &[structure.var_ptr(), declared])
        .expect("it has a result");
    structure.set_var_type(rewriter, rewriter.integer_type(8));
    structure.set_bounds(rewriter, &[at.bounds(at.constant(64, 0), size)]);
}

fn uses_added_member(variable: &Variable) -> bool {
    variable.parts().iter().any(|member| variable.has_added(member) && member.first_use().is_some())
}

/// Whether the variable serves only as the original of a private variable that owns its data.
fn is_only_original(variable: &Variable) -> bool {
    // A private pointer has nothing to free, and what it points to is shared.
    let is_pointer = variable.described().is_some() && variable.privatizers.iter().any(|one| one.dealloc().is_none());
    variable.is_privatized() && !variable.is_used() && !is_pointer
}

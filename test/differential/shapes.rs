//! The shapes that the quick share must contain, so that the generator cannot lose one unnoticed.

use crate::{
    case::Case,
    model::Facts,
    syntax::{Storage::*, *},
};
use libtest_mimic::Failed;
use std::ops::Range;

type Test = fn(&Survey) -> bool;

const SHAPES: &[(&str, Test)] = &[
    ("teams distribute parallel do", |s| s.target(|t| t.form == Form::TeamsDistributeParallelDo)),
    ("teams loop", |s| s.target(|t| t.form == Form::TeamsLoop)),
    ("teams inside target", |s| s.target(|t| t.form == Form::NestedTeams)),
    ("target parallel do", |s| s.target(|t| t.form == Form::ParallelDo)),
    ("serial code beside one parallel loop", |s| {
        s.target(|t| t.form == Form::Plain && parallel_loops(t).len() == 1 && t.body.len() > 1)
    }),
    ("two parallel loops in a plain target", |s| s.target(|t| t.form == Form::Plain && parallel_loops(t).len() > 1)),
    ("two parallel loops in teams distribute", |s| s.target(|t| t.has_teams() && parallel_loops(t).len() > 1)),
    ("a team's scalar that a parallel loop reads", |s| s.shares_private(Variable::is_scalar)),
    ("a team's array that a parallel loop reads", |s| s.shares_private(|v| v.rank() > 0)),
    ("a reduction inside a kernel", |s| s.statement(|d| matches!(d, Statement::Parallel { sum: Some(_), .. }))),
    ("collapse", |s| s.target(|t| t.collapse == 2)),
    ("reduction", |s| s.target(|t| t.reduction.is_some())),
    ("reduction of an element", |s| s.target(|t| t.reduced_window.first().is_some_and(|r| r.start() == r.end()))),
    ("reduction of a section", |s| s.target(|t| t.reduced_window.first().is_some_and(|r| r.start() < r.end()))),
    ("if on a target", |s| s.has_condition(Switched::Target)),
    ("if on a parallel loop", |s| s.has_condition(Switched::Parallel)),
    ("if on all constructs", |s| s.has_condition(Switched::All)),
    ("a chunk of schedule", |s| {
        s.target(|t| matches!(t.schedules[..], [(kind, Some(_))] if kind != Schedule::OfTeams))
    }),
    ("a chunk of dist_schedule", |s| s.target(|t| matches!(t.schedules[..], [(Schedule::OfTeams, Some(_))]))),
    ("chunks at two levels", |s| s.target(|t| matches!(t.schedules[..], [(_, Some(_)), (_, Some(_))]))),
    ("num_teams", |s| s.has_limit(Limit::Teams)),
    ("num_threads", |s| s.has_limit(Limit::Threads)),
    ("thread_limit", |s| s.has_limit(Limit::ThreadsPerTeam)),
    ("private on a combined target", |s| s.target(|t| t.has_teams() && !t.private.is_empty() && !t.tasking.nowait)),
    ("private on a deferred combined target", |s| {
        s.target(|t| t.has_teams() && !t.private.is_empty() && t.tasking.nowait)
    }),
    ("private on a plain target", |s| s.target(|t| t.form == Form::Plain && !t.private.is_empty())),
    ("firstprivate", |s| s.target(|t| !t.firstprivate.is_empty() && !t.tasking.nowait)),
    ("firstprivate on a deferred target", |s| s.target(|t| !t.firstprivate.is_empty() && t.tasking.nowait)),
    ("a chain of depend clauses", |s| s.routine.targets().iter().filter(|t| !t.tasking.depends.is_empty()).count() > 1),
    ("fixed array", |s| s.array(|v| v.storage == Fixed && !v.is_dummy)),
    ("automatic array", |s| s.array(|v| v.storage == Sized && !v.is_dummy)),
    ("allocatable array", |s| s.array(|v| v.storage == Allocatable && !v.is_dummy)),
    ("pointer array", |s| s.array(|v| v.storage == Pointer && !v.is_dummy)),
    ("saved array", |s| s.array(|v| v.storage == Saved)),
    ("module array", |s| s.array(|v| v.owner.is_none())),
    ("rank 2", |s| s.array(|v| v.rank() == 2)),
    ("a lower bound other than 1", |s| s.array(|v| v.dimensions[0].lower != 1)),
    ("explicit-shape dummy", |s| s.array(|v| v.storage == Sized && v.is_dummy)),
    ("assumed-shape dummy", |s| s.array(|v| v.storage == AssumedShape)),
    ("assumed-size dummy", |s| s.array(|v| v.storage == AssumedSize)),
    ("allocatable dummy", |s| s.array(|v| v.storage == Allocatable && v.is_dummy)),
    ("pointer dummy", |s| s.array(|v| v.storage == Pointer && v.is_dummy)),
    ("optional dummy", |s| s.variable(|v| v.is_optional)),
    ("value dummy", |s| s.variable(|v| v.storage == Value)),
    ("plain record", |s| s.variable(|v| v.is_record() && v.storage == Fixed && !v.is_dummy)),
    ("allocatable record", |s| s.variable(|v| v.is_record() && v.storage == Allocatable)),
    ("dummy record", |s| s.variable(|v| v.is_record() && v.is_dummy)),
    ("scalar component", |s| s.component(|v| v.is_scalar() && v.role == Role::Data)),
    ("fixed-array component", |s| s.component(|v| v.rank() > 0 && v.storage == Fixed)),
    ("allocatable in an inner record", |s| s.component(|v| v.storage == Allocatable && v.is_nested())),
    ("allocatable in an array of records", |s| s.component(|v| v.storage == Allocatable && v.is_in_array())),
    ("allocatable component", |s| s.component(|v| v.storage == Allocatable)),
    ("a bound from size()", |s| s.target(|t| t.controls().iter().any(|e| matches!(e, Expression::Inquire(..))))),
    ("a mapped scalar that is only a bound", |s| s.only_controls(|t, p| p.component.is_none() && t.lists(p.variable))),
    ("an implicit scalar that is only a bound", |s| {
        s.only_controls(|t, p| p.component.is_none() && !t.lists(p.variable))
    }),
    ("a record that is only a bound", |s| s.only_controls(|_, p| p.component.is_some())),
    ("an unlisted component as a bound", |s| {
        s.target(|t| {
            t.named().into_iter().any(|p| {
                t.lists(p.variable) && t.maps.iter().all(|m| m.place != p && m.place != Place::whole(p.variable))
            })
        })
    }),
    ("an implicit variable of the host procedure", |s| s.host_associated(|t, p| !t.lists(p.variable))),
    ("a mapped array of the host procedure", |s| {
        s.host_associated(|t, p| t.lists(p.variable) && s.routine.declaration(p).rank() > 0)
    }),
    ("a mapped scalar result of the host procedure", |s| {
        s.host_associated(|t, p| {
            t.form == Form::Plain
                && t.lists(p.variable)
                && s.routine.variables[p.variable].is_scalar()
                && written(&t.body).contains(&p)
        })
    }),
    ("an unused map", |s| {
        s.target(|t| t.maps.iter().any(|m| !t.named().iter().any(|p| p.variable == m.place.variable)))
    }),
    ("duplicate maps on a target", |s| s.target(|t| has_duplicates(&t.maps))),
    ("duplicate maps on a data directive", |s| {
        s.statement(|d| !matches!(d, Statement::Target(_)) && has_duplicates(d.maps()))
    }),
    ("a map of a component", |s| s.map(|m| m.place.component.is_some())),
    ("a section", |s| s.map(|m| m.section.is_some())),
    ("an update of a section with gaps", |s| {
        s.update(|m, _| match &m.window[..] {
            [rows, columns] => {
                let extent = s.routine.declaration(m.place).dimensions[0].extent;
                rows.end() - rows.start() + 1 < extent && columns.start() < columns.end()
            }
            _ => false,
        })
    }),
    ("a kernel that asks about an absent dummy", |s| s.facts.asks_about_absent),
    ("an absent dummy on a data directive", |s| s.facts.moves_absent),
    ("always", |s| s.map(|m| m.always)),
    ("present", |s| s.map(|m| m.present)),
    ("alloc", |s| s.map(|m| m.kind == MapKind::Alloc)),
    ("release", |s| s.map(|m| m.kind == MapKind::Release)),
    ("delete", |s| s.map(|m| m.kind == MapKind::Delete)),
    ("target data", |s| s.statement(|d| matches!(d, Statement::Data { .. }))),
    ("enter data", |s| s.statement(|d| matches!(d, Statement::Transfer { directive: Directive::Enter, .. }))),
    ("update to", |s| s.update(|m, _| m.kind == MapKind::To)),
    ("update from", |s| s.update(|m, _| m.kind == MapKind::From)),
    ("an update with depend", |s| s.update(|_, tasking| !tasking.depends.is_empty())),
    ("a time loop", |s| s.statement(|d| matches!(d, Statement::TimeLoop { .. }))),
    ("a chain of calls", |s| s.procedure(|id, _| id != RUN && !s.routine.callees(id).is_empty())),
    ("a callee in another file", |s| {
        s.procedure(|id, p| s.routine.callees(id).iter().any(|&callee| s.routine.procedures[callee].file != p.file))
    }),
    ("a local that is passed on", |s| {
        let is_local = |v: &Variable| v.rank() > 0 && !v.is_dummy && v.owner.is_some_and(|owner| owner != RUN);
        s.statement(|d| {
            matches!(d, Statement::Call { actuals, .. }
                if actuals.iter().filter_map(|&id| s.routine.variables.get(id)).any(is_local))
        })
    }),
    ("class dummy", |s| s.variable(|v| v.is_polymorphic)),
    ("a binding in a time loop that changes a component", |s| {
        let is_bound =
            |d: &Statement| matches!(d, Statement::Call { callee, .. } if s.routine.bound_type(*callee).is_some());
        s.statement(|d| {
            matches!(d, Statement::TimeLoop { body, .. }
                if body.iter().any(is_bound) && written(body).iter().any(|p| p.component.is_some()))
        })
    }),
    ("exit data in a procedure of its own", |s| {
        s.procedure(|_, p| matches!(p.body[..], [Statement::Transfer { directive: Directive::Exit, .. }]))
    }),
    ("aliases that are only read", |s| s.facts.reads_aliases),
    ("aliases that are written", |s| s.facts.writes_aliases),
    ("aliases on one construct", |s| s.facts.maps_aliases),
    ("a kernel that reads what the host does not have", |s| s.facts.reads_diverged),
    ("results that differ without a device", |s| s.differs_on_host),
    ("a target that outlives its launcher", |s| s.facts.outlives_launcher),
    ("a captured value that changes after the launch", |s| s.facts.changes_captured),
];

pub fn check(seeds: Range<u64>) -> Result<(), Failed> {
    let cases: Vec<_> = seeds.map(Case::new).collect();
    let surveys: Vec<_> = cases.iter().map(Survey::of).collect();
    let mut missing = Vec::new();
    for (name, test) in SHAPES {
        if !surveys.iter().any(test) {
            missing.push(*name);
        }
    }
    if missing.is_empty() { Ok(()) } else { Err(format!("no routine has: {}", missing.join("; ")).into()) }
}

/// Questions about one routine. A variable counts only if a kernel names it.
struct Survey<'a> {
    routine: &'a Routine,
    facts: &'a Facts,
    named: Vec<Place>,
    differs_on_host: bool,
}

impl<'a> Survey<'a> {
    fn of(case: &'a Case) -> Self {
        let Case { routine, prediction } = case;
        let named = routine.targets().into_iter().flat_map(Target::named).collect();
        Self { routine, facts: &prediction.facts, named, differs_on_host: prediction.on_device != prediction.on_host }
    }

    fn statement(&self, test: impl Fn(&Statement) -> bool) -> bool {
        self.routine.statements().into_iter().any(test)
    }

    fn procedure(&self, test: impl Fn(ProcedureId, &Procedure) -> bool) -> bool {
        self.routine.procedures.iter().enumerate().any(|(id, procedure)| test(id, procedure))
    }

    fn target(&self, test: impl Fn(&Target) -> bool) -> bool {
        self.routine.targets().into_iter().any(test)
    }

    fn map(&self, test: impl Fn(&Map) -> bool) -> bool {
        self.statement(|statement| statement.maps().iter().any(&test))
    }

    fn update(&self, test: impl Fn(&Map, &Tasking) -> bool) -> bool {
        self.statement(|statement| match statement {
            Statement::Transfer { directive: Directive::Update, maps, tasking } => test(&maps[0], tasking),
            _ => false,
        })
    }

    fn has_condition(&self, wanted: Switched) -> bool {
        self.target(|target| target.condition.as_ref().is_some_and(|condition| condition.construct == wanted))
    }

    fn has_limit(&self, wanted: Limit) -> bool {
        self.target(|target| target.limits.iter().any(|(limit, _)| *limit == wanted))
    }

    fn variable(&self, test: impl Fn(&Variable) -> bool) -> bool {
        self.named.iter().any(|place| test(&self.routine.variables[place.variable]))
    }

    fn array(&self, test: impl Fn(&Variable) -> bool) -> bool {
        self.variable(|variable| variable.role == Role::Data && variable.rank() > 0 && test(variable))
    }

    fn component(&self, test: impl Fn(&Variable) -> bool) -> bool {
        self.named.iter().any(|&place| place.component.is_some() && test(self.routine.declaration(place)))
    }

    /// Tests the private variables of `teams distribute` that a parallel loop inside it reads.
    fn shares_private(&self, test: impl Fn(&Variable) -> bool) -> bool {
        self.target(|target| {
            let mut shared = parallel_loops(target).into_iter().flat_map(read).map(|place| place.variable);
            target.has_teams() && shared.any(|id| target.private.contains(&id) && test(&self.routine.variables[id]))
        })
    }

    /// Tests the scalars whose variable a teams loop names in its bounds or counts, and nowhere else.
    fn only_controls(&self, test: impl Fn(&Target, Place) -> bool) -> bool {
        self.target(|target| {
            let used = [read(&target.body), written(&target.body)].concat();
            let mut controls = target.named();
            controls.retain(|place| !used.iter().any(|other| other.variable == place.variable));
            controls.retain(|&place| self.routine.declaration(place).is_scalar());
            target.has_teams() && controls.into_iter().any(|place| test(target, place))
        })
    }

    /// Tests the variables of their host that the kernels of internal procedures name.
    fn host_associated(&self, test: impl Fn(&Target, Place) -> bool) -> bool {
        for procedure in self.routine.procedures.iter().filter(|procedure| procedure.host.is_some()) {
            for target in targets(flatten(&procedure.body)) {
                let mut named = target.named();
                named.retain(|place| self.routine.variables[place.variable].owner == procedure.host);
                if named.into_iter().any(|place| test(target, place)) {
                    return true;
                }
            }
        }
        false
    }
}

/// The body of each `parallel do` inside a kernel.
fn parallel_loops(target: &Target) -> Vec<&[Statement]> {
    let inner = flatten(&target.body).into_iter().filter(|statement| matches!(statement, Statement::Parallel { .. }));
    inner.map(Statement::children).collect()
}

fn has_duplicates(maps: &[Map]) -> bool {
    distinct(maps.iter().map(|map| map.place).collect()).len() < maps.len()
}

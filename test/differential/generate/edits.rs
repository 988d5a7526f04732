//! The ways in which a routine grows. An edit need not be careful: the generator undoes it if it
//! returns `None`, or if the model rejects the result.

use super::{Generator, WORK, calls, sites::Site};
use crate::{prune::mentioned, syntax::*};
use std::slice;

pub type Edit = fn(&mut Generator) -> Option<()>;

/// Each edit, with its weight.
pub const EDITS: &[(u32, Edit)] = &[
    (1, add_kernel),
    (5, wrap_in_data_region),
    (4, wrap_in_enter_and_exit),
    (6, add_update),
    (5, add_host_work),
    (2, add_print),
    (3, wrap_in_time_loop),
    (3, move_to_internal_procedure),
    (1, call_again),
    (1, add_deferred_kernel),
    (2, add_deferred_chain),
    (1, add_internal_kernel),
    (5, demand_presence),
    (3, update_part_of_matrix),
    (5, leave_out_argument),
    (2, calls::add_callee),
    (1, calls::add_time_steps),
    (3, calls::enter_and_exit_in_callees),
];

/// What follows the first kernel of a routine.
pub const SECOND_EDITS: &[(u32, Edit)] = &[
    (5, add_host_work),
    (2, add_deferred_kernel),
    (2, calls::add_callee),
    (1, calls::add_binding),
    (2, calls::add_time_steps),
];

pub fn add_kernel(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let target = generator.kernel(site.scope, 18)?;
    generator.insert(&site, vec![Statement::Target(target)])
}

fn wrap_in_data_region(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let (range, body) = generator.stretch(&site)?;
    let maps = generator.region_maps(site.scope, &body)?;
    let maps = generator.finish(maps, MapKind::Alloc);
    generator.replace(&site, range, vec![Statement::Data { maps, body }])
}

fn wrap_in_enter_and_exit(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let (range, mut body) = generator.stretch(&site)?;
    let maps = generator.region_maps(site.scope, &body)?;
    let (entering, leaving) = generator.enter_and_exit(&maps);
    body.insert(0, Statement::Transfer { directive: Directive::Enter, maps: entering, tasking: Tasking::default() });
    body.push(Statement::Transfer { directive: Directive::Exit, maps: leaving, tasking: Tasking::default() });
    generator.replace(&site, range, body)
}

fn add_update(generator: &mut Generator) -> Option<()> {
    update_one_of(generator, |variable| variable.role == Role::Data)
}

fn update_part_of_matrix(generator: &mut Generator) -> Option<()> {
    update_one_of(generator, |variable| variable.role == Role::Data && variable.rank() > 1)
}

fn update_one_of(generator: &mut Generator, wanted: fn(&Variable) -> bool) -> Option<()> {
    let site = generator.site();
    let place = generator.choose(site.scope, wanted)?;
    let maps = vec![generator.motion(place)];
    let is_printed =
        maps[0].kind == MapKind::From && generator.routine.declaration(place).storage != Storage::AssumedSize;
    let mut statements = vec![Statement::Transfer { directive: Directive::Update, maps, tasking: Tasking::default() }];
    if is_printed {
        statements.push(Statement::Print(place));
    }
    generator.insert(&site, statements)
}

fn add_host_work(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let work = generator.host_work(site.scope, Role::Data)?;
    generator.insert(&site, vec![work])
}

fn add_print(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let is_printable = |variable: &Variable| variable.role == Role::Data && variable.storage != Storage::AssumedSize;
    let place = generator.choose(site.scope, is_printable)?;
    generator.insert(&site, vec![Statement::Print(place)])
}

fn wrap_in_time_loop(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let (range, body) = generator.stretch(&site)?;
    let time_loop = generator.time_loop(site.scope, body);
    generator.replace(&site, range, vec![time_loop])
}

fn move_to_internal_procedure(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let (range, body) = generator.stretch(&site)?;
    let call = generator.internal_procedure(site.scope, body);
    generator.replace(&site, range, vec![call])
}

/// An internal procedure whose kernel is most often a plain `target`, with a scalar result.
fn add_internal_kernel(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let target = generator.kernel(site.scope, 200)?;
    let call = generator.internal_procedure(site.scope, vec![Statement::Target(target)]);
    generator.insert(&site, vec![call])
}

fn demand_presence(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let mut statements = generator.statements_at(&site).clone();
    let Statement::Target(target) = generator.random.choice(&mut statements)? else { return None };
    generator.random.choice(&mut target.maps)?.present = true;
    *generator.statements_at(&site) = statements;
    Some(())
}

/// Calls `work` with any arguments that suit, which may swap or alias them.
fn call_again(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    if generator.routine.outermost(site.scope) != RUN {
        return None;
    }
    let mut actuals = Vec::new();
    for dummy in generator.routine.procedures[WORK].dummies.clone() {
        let visible = generator.visible(site.scope);
        let suitable: Vec<_> = visible.into_iter().filter(|&actual| generator.suits(actual, dummy)).collect();
        actuals.push(generator.random.choice(suitable)?);
    }
    generator.insert(&site, vec![Statement::Call { callee: WORK, actuals }])
}

/// Makes a dummy of `work` optional, and calls `work` once more without it. Its maps stay as they are, and it may
/// get a data region too.
fn leave_out_argument(generator: &mut Generator) -> Option<()> {
    let dummies = generator.routine.procedures[WORK].dummies.clone();
    let (position, dummy) = generator.random.choice(dummies.into_iter().enumerate())?;
    let is_named = generator.routine.targets().iter().flat_map(|target| target.named()).any(|p| p.variable == dummy);
    let declaration = &mut generator.routine.variables[dummy];
    if !is_named || declaration.role != Role::Data || declaration.storage == Storage::Value {
        return None;
    }
    declaration.is_optional = true;
    generator.routine.procedures.iter_mut().for_each(|procedure| guard(&mut procedure.body, dummy));
    if generator.chance(30) && generator.routine.variables[dummy].storage != Storage::AssumedSize {
        let body = &mut generator.routine.procedures[WORK].body;
        let maps = vec![Map::new(Place::whole(dummy), MapKind::ToFrom)];
        *body = vec![Statement::Data { maps, body: body.clone() }];
    }

    let site = Site { scope: RUN, path: Vec::new() };
    let mut actuals = flatten(&generator.routine.procedures[RUN].body).into_iter().find_map(|call| match call {
        Statement::Call { callee: WORK, actuals } => Some(actuals.clone()),
        _ => None,
    })?;
    actuals[position] = ABSENT;
    generator.insert(&site, vec![Statement::Call { callee: WORK, actuals }])
}

/// Makes each assignment and print that names `dummy` ask first whether it is present.
fn guard(statements: &mut [Statement], dummy: VariableId) {
    for statement in statements {
        match statement {
            Statement::IfPresent { dummy: asked, .. } if *asked == dummy => {}
            Statement::Assign(..) | Statement::Print(_) if mentioned(slice::from_ref(statement)).contains(&dummy) => {
                *statement = Statement::IfPresent { dummy, body: vec![statement.clone()] };
            }
            _ => statement.children_mut().into_iter().for_each(|children| guard(children, dummy)),
        }
    }
}

fn add_deferred_kernel(generator: &mut Generator) -> Option<()> {
    add_deferred(generator, 1)
}

fn add_deferred_chain(generator: &mut Generator) -> Option<()> {
    let length = generator.random.usize(2..=3);
    add_deferred(generator, length)
}

/// Deferred kernels, with host work beside them. The wait is next to them, or left to `run`.
fn add_deferred(generator: &mut Generator, length: usize) -> Option<()> {
    let site = generator.site();
    let mut chain = Vec::new();
    for link in 1..=length {
        let mut target = generator.kernel(site.scope, 60)?;
        target.tasking.nowait = link == 1 || link < length || generator.chance(80);
        if length > 1 || generator.chance(40) {
            target.tasking.depends = generator.depends(&target);
        }
        let output = generator.random.choice(written(&target.body))?;
        let has_privates = !target.firstprivate.is_empty() || !target.private.is_empty();
        chain.push(Statement::Target(target));
        if generator.chance(if has_privates { 70 } else { 15 }) {
            chain.push(generator.host_work(site.scope, if has_privates { Role::Scratch } else { Role::Data })?);
        }
        let declaration = &generator.routine.variables[output.variable];
        if declaration.role == Role::Data && declaration.storage != Storage::AssumedSize && generator.chance(80) {
            let tasking = Tasking { nowait: generator.chance(70), depends: vec![(Dependence::InOut, output.variable)] };
            let maps = vec![generator.motion(output)];
            chain.push(Statement::Transfer { directive: Directive::Update, maps, tasking });
        }
    }
    if site.scope != RUN && generator.chance(90) {
        generator.routine.procedures[RUN].body.push(Statement::Taskwait);
    } else {
        chain.push(Statement::Taskwait);
    }
    generator.insert(&site, chain)
}

impl Generator {
    pub fn kernel(&mut self, scope: ProcedureId, plain_weight: u32) -> Option<Target> {
        use Form::*;
        let forms = [
            (45, TeamsDistributeParallelDo),
            (25, TeamsLoop),
            (6, NestedTeams),
            (5, ParallelDo),
            (plain_weight, Plain),
        ];
        let mut target = if self.chance(20) {
            let form = self.weighted(&[(2, TeamsDistribute), (1, Plain)]);
            self.region_of_parallel_loops(scope, form)?
        } else {
            let form = self.weighted(&forms);
            self.region(scope, form)?
        };
        if self.chance(12) {
            self.add_condition(scope, &mut target)?;
        }
        target.maps = self.target_maps(scope, &target);
        Some(target)
    }

    pub fn time_loop(&mut self, scope: ProcedureId, body: Vec<Statement>) -> Statement {
        let owner = self.routine.outermost(scope);
        let step = self.add("step", Variable::new(String::new(), Some(owner), Role::Step));
        Statement::TimeLoop { step, trips: self.random.i64(2..=3), body }
    }

    /// Makes an internal procedure that `scope` can call, and returns the call.
    fn internal_procedure(&mut self, scope: ProcedureId, body: Vec<Statement>) -> Statement {
        let callee = self.routine.procedures.len();
        let host = Some(self.routine.outermost(scope));
        self.routine.procedures.push(Procedure { name: format!("part{callee}"), host, body, ..Procedure::default() });
        Statement::Call { callee, actuals: Vec::new() }
    }
}

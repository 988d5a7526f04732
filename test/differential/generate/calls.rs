//! The edits that add module procedures, which can be in other files than their callers. Later edits work on these as
//! on any procedure, so chains of calls grow.

use super::Generator;
use crate::syntax::*;

pub fn add_callee(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let call = generator.launching_callee(site.scope, false)?;
    generator.insert(&site, vec![call])
}

pub fn add_binding(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let call = generator.launching_callee(site.scope, true)?;
    generator.insert(&site, vec![call])
}

/// A time loop that calls a new procedure, and changes a scalar or a component that its kernel reads.
pub fn add_time_steps(generator: &mut Generator) -> Option<()> {
    let (site, is_binding) = (generator.site(), generator.chance(80));
    let call = generator.launching_callee(site.scope, is_binding)?;
    let mut scalars = generator.used_by(std::slice::from_ref(&call));
    let visible = generator.places(site.scope, |variable| variable.role == Role::Data && variable.is_scalar());
    scalars.retain(|place| visible.contains(place) && (!is_binding || place.component.is_some()));
    let scalar = generator.random.choice(scalars)?;
    let mut body = vec![generator.increment(scalar), call];
    generator.random.shuffle(&mut body);
    let time_loop = generator.time_loop(site.scope, body);
    generator.insert(&site, vec![time_loop])
}

/// One procedure has an `enter data` for a whole array or record, and another its `exit data`.
pub fn enter_and_exit_in_callees(generator: &mut Generator) -> Option<()> {
    let site = generator.site();
    let (range, mut body) = generator.stretch(&site)?;
    let used = generator.used_by(&body);
    let mut candidates = generator.passable(site.scope);
    candidates
        .retain(|&id| used.iter().any(|place| place.variable == id) && !generator.routine.variables[id].is_scalar());
    let data = generator.random.choice(candidates)?;
    let leaving = generator.weighted(&[(4, MapKind::From), (1, MapKind::Release), (1, MapKind::Delete)]);
    body.insert(0, generator.moving_callee(site.scope, data, Directive::Enter, MapKind::To)?);
    body.push(generator.moving_callee(site.scope, data, Directive::Exit, leaving)?);
    // The directives map an allocatable or a pointer with its descriptor, so both must see it as one, or neither.
    let [.., entering, leaving] = &generator.routine.procedures[..] else { return None };
    let [entering, leaving] =
        [entering, leaving].map(|callee| &generator.routine.variables[callee.dummies[callee.dummies.len() - 1]]);
    if entering.is_allocated_later() != leaving.is_allocated_later() {
        return None;
    }
    generator.replace(&site, range, body)
}

impl Generator {
    pub fn file_of_callee(&mut self, file_of_caller: usize) -> usize {
        if self.chance(50) { file_of_caller } else { self.random.usize(self.routine.file_of_types..=file_of_caller) }
    }

    /// Makes a procedure with one kernel, and returns its call. The kernel of a binding names its object.
    fn launching_callee(&mut self, scope: ProcedureId, is_binding: bool) -> Option<Statement> {
        let (records, mut passed): (Vec<_>, Vec<_>) =
            self.passable(scope).into_iter().partition(|&id| self.routine.variables[id].is_record());
        passed
            .retain(|&id| self.routine.variables[id].owner.is_some() && self.chance(if is_binding { 20 } else { 70 }));
        let record = self.random.choice(records).filter(|_| is_binding || self.chance(50));
        if is_binding && record.is_none() {
            return None;
        }
        let (callee, call) = self.callee(scope, record.into_iter().chain(passed).collect(), is_binding)?;
        for role in [Role::Data, Role::Scratch] {
            if self.chance(50) {
                self.declare_array(Some(callee), role);
            }
        }
        let mut target = self.kernel(callee, 18)?;
        let object = self.routine.bound_type(callee).map(|_| self.routine.procedures[callee].dummies[0]);
        if is_binding && !target.named().iter().any(|place| Some(place.variable) == object) {
            return None;
        }
        // Most bindings leave their object to the implicit map.
        if self.chance(60) {
            target.maps.retain(|map| Some(map.place.variable) != object);
        }
        self.routine.procedures[callee].body.push(Statement::Target(target));
        Some(call)
    }

    /// Makes a procedure with one data directive, and returns its call.
    fn moving_callee(
        &mut self,
        scope: ProcedureId,
        data: VariableId,
        directive: Directive,
        kind: MapKind,
    ) -> Option<Statement> {
        let (callee, call) = self.callee(scope, vec![data], false)?;
        let procedure = &mut self.routine.procedures[callee];
        let dummy = *procedure.dummies.last()?;
        let maps = vec![Map::new(Place::whole(dummy), kind)];
        procedure.body.push(Statement::Transfer { directive, maps, tasking: Tasking::default() });
        (self.routine.variables[dummy].storage != Storage::AssumedSize).then_some(call)
    }

    /// Makes an empty procedure with dummies for `data`, and returns it with its call. The extents and counts come
    /// before the data, whose bounds name them, but after the object of a binding.
    fn callee(
        &mut self,
        scope: ProcedureId,
        data: Vec<VariableId>,
        is_binding: bool,
    ) -> Option<(ProcedureId, Statement)> {
        let caller = &self.routine.procedures[self.routine.outermost(scope)];
        // The module of the types comes first, so it can use no other.
        if caller.is_binding {
            return None;
        }
        let (callee, file) = (self.routine.procedures.len(), self.file_of_callee(caller.file));
        let name = format!("part{callee}");
        self.routine.procedures.push(Procedure { name, file, is_binding, ..Procedure::default() });

        let mut sizes = self.visible(scope);
        sizes.retain(|&id| {
            let variable = &self.routine.variables[id];
            variable.owner.is_some() && matches!(variable.role, Role::Extent(_) | Role::Count)
        });
        let (object, rest) = data.split_at(usize::from(is_binding));
        let actuals = [object, &sizes, rest].concat().into_iter().map(|actual| self.pass(actual, callee)).collect();
        Some((callee, Statement::Call { callee, actuals }))
    }

    /// The data that `scope` can pass for a dummy of any shape.
    fn passable(&self, scope: ProcedureId) -> Vec<VariableId> {
        let is_passable = |variable: &Variable| variable.role == Role::Data && variable.storage != Storage::AssumedSize;
        self.visible(scope).into_iter().filter(|&id| is_passable(&self.routine.variables[id])).collect()
    }
}

//! What a routine and its statements contain and name.

use super::*;

impl Routine {
    pub fn declaration(&self, place: Place) -> &Variable {
        match place.component {
            Some(component) => &self.components(place.variable)[component],
            None => &self.variables[place.variable],
        }
    }

    /// The leaves of a record. Empty for any other variable.
    pub fn components(&self, variable: VariableId) -> &[Variable] {
        match self.variables[variable].element {
            Element::Record(record) => &self.records[record].leaves,
            _ => &[],
        }
    }

    /// The scalars and arrays of numbers that make up a place.
    pub fn leaves(&self, place: Place) -> Vec<Place> {
        if !self.declaration(place).is_record() {
            return vec![place];
        }
        (0..self.components(place.variable).len()).map(|index| Place { component: Some(index), ..place }).collect()
    }

    /// Every statement of the procedures' bodies, at any depth.
    pub fn statements(&self) -> Vec<&Statement> {
        self.procedures.iter().flat_map(|procedure| flatten(&procedure.body)).collect()
    }

    pub fn targets(&self) -> Vec<&Target> {
        targets(self.statements())
    }

    /// The module procedure that is `scope` or contains it.
    pub fn outermost(&self, scope: ProcedureId) -> ProcedureId {
        self.procedures[scope].host.unwrap_or(scope)
    }

    /// The module procedures that a module procedure or its internal procedures call.
    pub fn callees(&self, caller: ProcedureId) -> Vec<ProcedureId> {
        let scopes = (0..self.procedures.len()).filter(|&scope| self.outermost(scope) == caller);
        let statements = scopes.flat_map(|scope| flatten(&self.procedures[scope].body));
        let callees = statements.filter_map(|statement| match *statement {
            Statement::Call { callee, .. } if self.procedures[callee].host.is_none() => Some(callee),
            _ => None,
        });
        distinct(callees.collect())
    }

    /// None if the procedure is no binding, or has lost its record because nothing uses it.
    pub fn bound_type(&self, id: ProcedureId) -> Option<usize> {
        let procedure = &self.procedures[id];
        match self.variables[*procedure.dummies.first()?].element {
            Element::Record(record) if procedure.is_binding => Some(record),
            _ => None,
        }
    }
}

impl Statement {
    pub fn children(&self) -> &[Statement] {
        match self {
            Self::Loop(Loop { body, .. })
            | Self::Parallel { body, .. }
            | Self::TimeLoop { body, .. }
            | Self::IfPresent { body, .. }
            | Self::Target(Target { body, .. })
            | Self::Data { body, .. } => body,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Statement>> {
        match self {
            Self::Loop(Loop { body, .. })
            | Self::Parallel { body, .. }
            | Self::TimeLoop { body, .. }
            | Self::IfPresent { body, .. }
            | Self::Target(Target { body, .. })
            | Self::Data { body, .. } => Some(body),
            _ => None,
        }
    }

    pub fn tasking(&self) -> Option<&Tasking> {
        match self {
            Self::Target(Target { tasking, .. }) | Self::Transfer { tasking, .. } => Some(tasking),
            _ => None,
        }
    }

    pub fn maps(&self) -> &[Map] {
        match self {
            Self::Target(Target { maps, .. }) | Self::Data { maps, .. } | Self::Transfer { maps, .. } => maps,
            _ => &[],
        }
    }
}

impl Target {
    pub fn has_teams(&self) -> bool {
        !matches!(self.form, Form::Plain | Form::ParallelDo)
    }

    /// Whether it is a `parallel do`, alone or combined.
    pub fn has_threads(&self) -> bool {
        matches!(self.form, Form::TeamsDistributeParallelDo | Form::NestedTeams | Form::ParallelDo)
    }

    /// Whether a map clause has the variable or a component of it.
    pub fn lists(&self, variable: VariableId) -> bool {
        self.maps.iter().any(|map| map.place.variable == variable)
    }

    /// The loop bounds, the team and thread counts, the chunks, and what decides `if`.
    pub fn controls(&self) -> Vec<&Expression> {
        let mut found: Vec<_> = self.limits.iter().map(|(_, limit)| limit).collect();
        found.extend(self.schedules.iter().filter_map(|(_, chunk)| chunk.as_ref()));
        found.extend(self.condition.iter().map(|condition| &condition.count));
        for statement in flatten(&self.body) {
            if let Statement::Loop(inner) = statement {
                found.extend([&inner.first, &inner.last]);
            }
        }
        found
    }

    /// The places that the region names, each once.
    pub fn named(&self) -> Vec<Place> {
        let mut found = [read(&self.body), written(&self.body)].concat();
        found.extend(self.controls().into_iter().flat_map(Expression::places));
        distinct(found)
    }
}

/// The statements and all that they contain.
pub fn flatten(statements: &[Statement]) -> Vec<&Statement> {
    let mut found = Vec::new();
    for statement in statements {
        found.push(statement);
        found.extend(flatten(statement.children()));
    }
    found
}

pub fn targets(statements: Vec<&Statement>) -> Vec<&Target> {
    let mut found = Vec::new();
    for statement in statements {
        if let Statement::Target(target) = statement {
            found.push(target);
        }
    }
    found
}

/// The places on the right of an assignment.
pub fn read(statements: &[Statement]) -> Vec<Place> {
    let mut found = Vec::new();
    for statement in flatten(statements) {
        if let Statement::Assign(_, value) = statement {
            found.extend(value.places());
        }
    }
    distinct(found)
}

/// The places on the left of an assignment.
pub fn written(statements: &[Statement]) -> Vec<Place> {
    let mut found = Vec::new();
    for statement in flatten(statements) {
        if let Statement::Assign(reference, _) = statement {
            found.push(reference.place);
        }
    }
    distinct(found)
}

pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}

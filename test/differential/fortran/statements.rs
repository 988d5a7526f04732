//! Prints statements and expressions.

use super::{Printer, name, parenthesized};
use crate::syntax::*;
use std::ops::RangeInclusive;

impl Printer<'_> {
    fn directive(&mut self, name: &str, clauses: &[String]) {
        let mut line = format!("!$omp {name}");
        for clause in clauses {
            if line.len() + clause.len() > 100 {
                self.line(&format!("{line} &"));
                line = "!$omp&".into();
            }
            line += &format!(" {clause}");
        }
        self.line(&line);
    }

    pub fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let routine = self.routine;
        match statement {
            Statement::Assign(reference, value) => {
                self.line(&format!("{} = {}", self.reference(reference), self.expression(value)));
            }
            Statement::Loop(Loop { index, first, last, body }) => {
                self.open(&format!("do {} = {}, {}", INDICES[*index], self.expression(first), self.expression(last)));
                self.statements(body);
                self.close("end do");
            }
            Statement::Parallel { sum, body } => {
                let reduction = sum.map(|sum| format!("reduction(+: {})", self.names(&[sum])));
                self.directive("parallel do", reduction.as_slice());
                self.statements(body);
            }
            Statement::TimeLoop { step, trips, body } => {
                self.open(&format!("do {} = 1, {trips}", routine.variables[*step].name));
                self.statements(body);
                self.close("end do");
            }
            Statement::IfPresent { dummy, body } => {
                self.open(&format!("if (present({})) then", routine.variables[*dummy].name));
                self.statements(body);
                self.close("end if");
            }
            Statement::Allocate(place) => {
                let shape = self.shape(routine.declaration(*place), Storage::Sized);
                self.line(&format!("allocate({}{shape})", name(routine, *place)));
            }
            Statement::AllocateHolders(variable) => {
                let Variable { name, element: Element::Record(record), .. } = &routine.variables[*variable] else {
                    unreachable!("only a record has holders")
                };
                for holder in &routine.records[*record].holders {
                    self.line(&format!("allocate({name}%{holder})"));
                }
            }
            Statement::Associate { pointer, target } => {
                self.line(&format!("{} => {}", routine.variables[*pointer].name, routine.variables[*target].name));
            }
            Statement::Print(place) => self.line(&format!("print '(*(g0, 1x))', '{0}', {0}", name(routine, *place))),
            Statement::Call { callee, actuals } => self.call(*callee, actuals),
            Statement::Target(target) => self.target(target),
            Statement::Data { maps, body } => {
                self.directive("target data", &self.map_clauses(maps));
                self.statements(body);
                self.line("!$omp end target data");
            }
            Statement::Transfer { directive, maps, tasking } => {
                let (name, clauses) = match directive {
                    Directive::Enter => ("target enter data", self.map_clauses(maps)),
                    Directive::Exit => ("target exit data", self.map_clauses(maps)),
                    Directive::Update => ("target update", self.motion_clauses(maps)),
                };
                self.directive(name, &[clauses, self.tasking_clauses(tasking)].concat());
            }
            Statement::Taskwait => self.line("!$omp taskwait"),
        }
    }

    fn call(&mut self, callee: ProcedureId, actuals: &[VariableId]) {
        let Procedure { name, dummies, .. } = &self.routine.procedures[callee];
        let is_bound = self.routine.bound_type(callee).is_some();
        self.line(&match is_bound {
            true => format!("call {}%{name}({})", self.names(&actuals[..1]), self.names(&actuals[1..])),
            false => format!("call {name}({})", self.arguments(dummies, actuals)),
        });
    }

    fn target(&mut self, target: &Target) {
        let mut outer = [self.map_clauses(&target.maps), self.tasking_clauses(&target.tasking)].concat();
        let mut inner = self.region_clauses(target);
        if let Some(Condition { construct, count, threshold }) = &target.condition {
            let (clauses, modifier) = match construct {
                Switched::Target => (&mut outer, "target: "),
                Switched::Parallel => (&mut inner, "parallel: "),
                Switched::All => (&mut outer, ""),
            };
            clauses.push(format!("if({modifier}{} > {threshold})", self.expression(count)));
        }
        let name = match target.form {
            Form::Plain | Form::NestedTeams => "target",
            Form::TeamsDistributeParallelDo => "target teams distribute parallel do",
            Form::TeamsLoop => "target teams loop",
            Form::TeamsDistribute => "target teams distribute",
            Form::ParallelDo => "target parallel do",
        };
        if target.form == Form::NestedTeams {
            self.directive(name, &outer);
            self.directive("teams distribute parallel do", &inner);
        } else {
            self.directive(name, &[inner, outer].concat());
        }
        self.statements(&target.body);
        if name == "target" {
            self.line("!$omp end target");
        }
    }

    fn region_clauses(&self, target: &Target) -> Vec<String> {
        let mut clauses = Vec::new();
        if target.collapse > 1 {
            clauses.push(format!("collapse({})", target.collapse));
        }
        for (limit, value) in &target.limits {
            let name = match limit {
                Limit::Teams => "num_teams",
                Limit::Threads => "num_threads",
                Limit::ThreadsPerTeam => "thread_limit",
            };
            clauses.push(format!("{name}({})", self.expression(value)));
        }
        for (schedule, chunk) in &target.schedules {
            let start = match schedule {
                Schedule::OfTeams => "dist_schedule(static",
                Schedule::Static => "schedule(static",
                Schedule::Dynamic => "schedule(dynamic",
                Schedule::Guided => "schedule(guided",
            };
            let chunk = chunk.as_ref().map_or_else(String::new, |chunk| format!(", {}", self.expression(chunk)));
            clauses.push(format!("{start}{chunk})"));
        }
        for (name, variables) in [("private", &target.private), ("firstprivate", &target.firstprivate)] {
            if !variables.is_empty() {
                clauses.push(format!("{name}({})", self.names(variables)));
            }
        }
        if let Some((operator, variable)) = target.reduction {
            let subscripts = parenthesized(&target.reduced_window.iter().map(subscript).collect::<Vec<_>>());
            clauses.push(format!("reduction({}: {}{subscripts})", symbol(operator), self.names(&[variable])));
        }
        clauses
    }

    /// Neighbours of one map type share a clause.
    fn map_clauses(&self, maps: &[Map]) -> Vec<String> {
        let mut clauses = Vec::new();
        for group in maps.chunk_by(|a, b| map_type(a) == map_type(b)) {
            let items: Vec<_> = group.iter().map(|map| self.item(map)).collect();
            clauses.push(format!("map({}: {})", map_type(&group[0]), items.join(", ")));
        }
        clauses
    }

    fn motion_clauses(&self, maps: &[Map]) -> Vec<String> {
        maps.iter().map(|map| format!("{}({})", map_type(map), self.item(map))).collect()
    }

    fn tasking_clauses(&self, tasking: &Tasking) -> Vec<String> {
        let mut clauses = Vec::new();
        for &(dependence, variable) in &tasking.depends {
            let kind = match dependence {
                Dependence::In => "in",
                Dependence::Out => "out",
                Dependence::InOut => "inout",
            };
            clauses.push(format!("depend({kind}: {})", self.names(&[variable])));
        }
        if tasking.nowait {
            clauses.push("nowait".into());
        }
        clauses
    }

    fn item(&self, map: &Map) -> String {
        let name = name(self.routine, map.place);
        match &map.section {
            Some((first, last)) => format!("{name}({}:{})", self.expression(first), self.expression(last)),
            None => name + &parenthesized(&map.window.iter().map(subscript).collect::<Vec<_>>()),
        }
    }

    /// A call that leaves out an argument names the dummies of the others.
    fn arguments(&self, dummies: &[VariableId], actuals: &[VariableId]) -> String {
        if !actuals.contains(&ABSENT) {
            return self.names(actuals);
        }
        let passed = dummies.iter().zip(actuals).filter(|&(_, &actual)| actual != ABSENT);
        let named: Vec<_> =
            passed.map(|(&dummy, &actual)| format!("{}={}", self.names(&[dummy]), self.names(&[actual]))).collect();
        named.join(", ")
    }

    pub fn names(&self, variables: &[VariableId]) -> String {
        let names: Vec<_> = variables.iter().map(|&id| self.routine.variables[id].name.as_str()).collect();
        names.join(", ")
    }

    fn reference(&self, reference: &Reference) -> String {
        let subscripts: Vec<_> = reference.subscripts.iter().map(|subscript| self.expression(subscript)).collect();
        name(self.routine, reference.place) + &parenthesized(&subscripts)
    }

    pub fn expression(&self, expression: &Expression) -> String {
        match expression {
            Expression::Literal(value) => value.to_string(),
            Expression::Index(index) => INDICES[*index].into(),
            Expression::Read(reference) => self.reference(reference),
            Expression::Inquire(inquiry, place, dimension) => {
                let array = name(self.routine, *place);
                match inquiry {
                    Inquiry::Size if self.routine.declaration(*place).rank() == 1 => format!("size({array})"),
                    Inquiry::Size => format!("size({array}, {})", dimension + 1),
                    Inquiry::Lower => format!("lbound({array}, {})", dimension + 1),
                    Inquiry::Upper => format!("ubound({array}, {})", dimension + 1),
                }
            }
            Expression::Binary(operator @ (Operator::Max | Operator::Min), left, right) => {
                // Both arguments must have one type, and the first is always a variable.
                let converted = match self.routine.declaration(left.places()[0]).element {
                    Element::Integer(kind) => format!("int({}, {kind})", self.expression(right)),
                    Element::Real(kind) => format!("real({}, {kind})", self.expression(right)),
                    Element::Record(_) => unreachable!("a record is not a number"),
                };
                format!("{}({}, {converted})", symbol(*operator), self.expression(left))
            }
            Expression::Binary(Operator::Multiply, left, right) => {
                format!("{}*{}", self.operand(left), self.operand(right))
            }
            Expression::Binary(operator, left, right) => {
                format!("{} {} {}", self.expression(left), symbol(*operator), self.operand(right))
            }
        }
    }

    fn operand(&self, expression: &Expression) -> String {
        let text = self.expression(expression);
        match expression {
            Expression::Binary(Operator::Add | Operator::Subtract, ..) | Expression::Literal(..0) => {
                format!("({text})")
            }
            _ => text,
        }
    }
}

fn subscript(range: &RangeInclusive<i64>) -> String {
    let (first, last) = (range.start(), range.end());
    if first == last { first.to_string() } else { format!("{first}:{last}") }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Max => "max",
        Operator::Min => "min",
    }
}

fn map_type(map: &Map) -> String {
    let kind = match map.kind {
        MapKind::To => "to",
        MapKind::From => "from",
        MapKind::ToFrom => "tofrom",
        MapKind::Alloc => "alloc",
        MapKind::Release => "release",
        MapKind::Delete => "delete",
    };
    let always = if map.always { "always, " } else { "" };
    let present = if map.present { "present, " } else { "" };
    format!("{always}{present}{kind}")
}

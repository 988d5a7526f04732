//! Prints routines as a Fortran program. The program's argument is the seed of the routine to run.

use crate::syntax::*;
use std::ops::RangeInclusive;

pub fn program(routines: &[&Routine]) -> String {
    let mut text = String::new();
    let mut uses = String::new();
    let mut cases = String::new();
    for routine in routines {
        let mut printer = Printer { routine, text: String::new(), depth: 0 };
        printer.module();
        text += &printer.text;
        let seed = routine.seed;
        uses += &format!("  use routine_{seed}, only: run_{seed} => run\n");
        cases += &format!("  case ('{seed}')\n    call run_{seed}()\n");
    }
    format!(
        "{text}program differential
{uses}  implicit none
  character(20) :: seed
  call get_command_argument(1, seed)
  select case (seed)
{cases}  end select
end program
"
    )
}

/// The name of a place, which also labels its values in the output.
pub fn name(routine: &Routine, place: Place) -> String {
    let variable = &routine.variables[place.variable].name;
    match place.component {
        Some(_) => format!("{variable}%{}", routine.declaration(place).name),
        None => variable.clone(),
    }
}

struct Printer<'a> {
    routine: &'a Routine,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
    }

    fn open(&mut self, line: &str) {
        self.line(line);
        self.depth += 1;
    }

    fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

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

    fn module(&mut self) {
        self.open(&format!("module routine_{}", self.routine.seed));
        self.line("implicit none");
        for (number, record) in self.routine.records.iter().enumerate() {
            self.open(&format!("type :: record{number}"));
            for component in &record.components {
                self.declare(component);
            }
            self.close("end type");
        }
        self.scope(None, |_| {});
        self.close("end module\n");
    }

    /// The variables of the module or of a procedure, its statements, and the procedures in it.
    fn scope(&mut self, scope: Option<ProcedureId>, statements: impl FnOnce(&mut Self)) {
        let routine = self.routine;
        for variable in routine.variables.iter().filter(|variable| variable.owner == scope && !variable.is_dropped) {
            self.declare(variable);
        }
        statements(self);
        if routine.procedures.iter().any(|procedure| procedure.host == scope) {
            self.close("contains");
            self.depth += 1;
        }
        for (id, procedure) in routine.procedures.iter().enumerate() {
            if procedure.host == scope {
                self.procedure(id, procedure);
            }
        }
    }

    fn procedure(&mut self, id: ProcedureId, procedure: &Procedure) {
        self.open(&format!("subroutine {}({})", procedure.name, self.names(&procedure.dummies)));
        self.line(&format!("integer :: {}", INDICES.join(", ")));
        self.scope(Some(id), |printer| {
            printer.statements(&procedure.setup);
            printer.statements(&procedure.body);
            printer.statements(&procedure.results);
        });
        self.close("end subroutine");
    }

    fn declare(&mut self, variable: &Variable) {
        let mut line = match variable.element {
            Element::Integer(4) => "integer".into(),
            Element::Integer(kind) => format!("integer({kind})"),
            Element::Real(kind) => format!("real({kind})"),
            Element::Record(number) => format!("type(record{number})"),
        };
        line += match variable.storage {
            Storage::Saved => ", save",
            Storage::Allocatable => ", allocatable",
            Storage::Pointer => ", pointer",
            Storage::Value => ", value",
            _ => "",
        };
        if variable.is_target {
            line += ", target";
        }
        if variable.is_optional {
            line += ", optional";
        }
        let shape = self.shape(variable, variable.storage);
        self.line(&format!("{line} :: {}{shape}", variable.name));
    }

    fn shape(&self, variable: &Variable, storage: Storage) -> String {
        let mut bounds = Vec::new();
        for dimension in &variable.dimensions {
            let lower = if dimension.lower == 1 { String::new() } else { format!("{}:", dimension.lower) };
            bounds.push(match storage {
                Storage::Allocatable | Storage::Pointer => ":".into(),
                Storage::AssumedShape if lower.is_empty() => ":".into(),
                Storage::AssumedShape => lower,
                Storage::AssumedSize => format!("{lower}*"),
                _ => lower + &self.expression(&dimension.upper),
            });
        }
        parenthesized(&bounds)
    }

    fn statements(&mut self, statements: &[Statement]) {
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
            Statement::Call { callee, actuals } => {
                let callee = &routine.procedures[*callee];
                self.line(&format!("call {}({})", callee.name, self.arguments(&callee.dummies, actuals)));
            }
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

    fn target(&mut self, target: &Target) {
        let outer = [self.map_clauses(&target.maps), self.tasking_clauses(&target.tasking)].concat();
        let inner = self.region_clauses(target);
        let name = match target.form {
            Form::Plain | Form::NestedTeams => "target",
            Form::TeamsDistributeParallelDo => "target teams distribute parallel do",
            Form::TeamsLoop => "target teams loop",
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
        for (name, variables) in [("private", &target.private), ("firstprivate", &target.firstprivate)] {
            if !variables.is_empty() {
                clauses.push(format!("{name}({})", self.names(variables)));
            }
        }
        if let Some((operator, variable)) = target.reduction {
            clauses.push(format!("reduction({}: {})", symbol(operator), self.names(&[variable])));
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

    fn names(&self, variables: &[VariableId]) -> String {
        let names: Vec<_> = variables.iter().map(|&id| self.routine.variables[id].name.as_str()).collect();
        names.join(", ")
    }

    fn reference(&self, reference: &Reference) -> String {
        let subscripts: Vec<_> = reference.subscripts.iter().map(|subscript| self.expression(subscript)).collect();
        name(self.routine, reference.place) + &parenthesized(&subscripts)
    }

    fn expression(&self, expression: &Expression) -> String {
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

fn parenthesized(items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) }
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

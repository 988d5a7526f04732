//! Prints routines as a Fortran program. The program's argument is the seed of the routine to run.
//!
//! A routine has one module for its types, its variables and the procedures that are bound to its types, and one for
//! each other procedure, so that each can be in any file. Those of an odd seed get the first through a second module.

mod statements;

use crate::{
    generators::{LAST_FILE, Unit, main_program},
    syntax::*,
};

/// All but the first are like words in the symbols that flang makes of types.
const TYPE_STEMS: [&str; 4] = ["record", "private_box_", "firstprivate_ref_", "omp_default_mapper"];

pub fn program(routines: &[&Routine]) -> Vec<Unit> {
    let mut units = Vec::new();
    for routine in routines {
        units.push(Printer::unit(routine, routine.file_of_types, 0, Printer::types_module));
        // A callee comes after its caller among the procedures.
        for (id, procedure) in routine.procedures.iter().enumerate().rev() {
            if procedure.host.is_none() && !procedure.is_binding {
                let layer = if id == RUN { LAST_FILE } else { usize::from(!routine.callees(id).is_empty()) };
                units.push(Printer::unit(routine, procedure.file, layer, |printer| printer.procedure_module(id)));
            }
        }
    }
    units.push(main_program("module_run", &routines.iter().map(|routine| routine.seed).collect::<Vec<_>>()));
    units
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
    /// The procedure whose statements it prints.
    scope: ProcedureId,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    fn unit(routine: &'a Routine, seeded_file: usize, layer: usize, print: impl FnOnce(&mut Self)) -> Unit {
        let mut printer = Self { routine, scope: RUN, text: String::new(), depth: 0 };
        print(&mut printer);
        Unit { text: printer.text, seeded_file, layer }
    }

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

    fn types_module(&mut self) {
        let routine = self.routine;
        let bindings: Vec<_> = (0..routine.procedures.len()).filter(|&id| routine.procedures[id].is_binding).collect();
        self.open(&format!("module types_{}", routine.seed));
        self.line("implicit none");
        for (number, record) in routine.records.iter().enumerate() {
            self.open(&format!("type :: {}", self.type_name(number)));
            record.components.iter().for_each(|component| self.declare(component));
            let bound: Vec<_> = bindings.iter().filter(|&&id| routine.bound_type(id) == Some(number)).collect();
            self.contains(&bound, |printer, &id| {
                printer.line(&format!("procedure :: {}", routine.procedures[id].name))
            });
            self.close("end type");
        }
        let is_relayed = is_relayed(routine);
        // A binding is in this module, where a variable has only its own name.
        let is_renamed = is_relayed && bindings.is_empty();
        let mut renames = String::new();
        for variable in self.variables(None) {
            let name = if is_renamed { format!("first_{}", variable.name) } else { variable.name.clone() };
            renames.extend(is_renamed.then(|| format!(", {} => {name}", variable.name)));
            self.declare(&Variable { name, ..variable.clone() });
        }
        self.contains(&bindings, Self::procedure);
        self.close("end module\n");
        if is_relayed {
            self.line(&format!("module relay_{0}\n  use types_{0}{renames}\nend module\n", routine.seed));
        }
    }

    fn procedure_module(&mut self, id: ProcedureId) {
        let Routine { seed, procedures, .. } = self.routine;
        self.open(&format!("module module_{}_{seed}", procedures[id].name));
        self.line(&format!("use {}_{seed}", if is_relayed(self.routine) { "relay" } else { "types" }));
        for callee in self.routine.callees(id).into_iter().filter(|&callee| !procedures[callee].is_binding) {
            self.line(&format!("use module_{0}_{seed}, only: {0}", procedures[callee].name));
        }
        self.line("implicit none");
        self.contains(&[id], Self::procedure);
        self.close("end module\n");
    }

    fn procedure(&mut self, id: ProcedureId) {
        let procedures = &self.routine.procedures;
        let procedure = &procedures[id];
        self.scope = id;
        self.open(&format!("subroutine {}({})", procedure.name, self.names(&procedure.dummies)));
        self.line(&format!("integer :: {}", INDICES.join(", ")));
        self.variables(Some(id)).for_each(|variable| self.declare(variable));
        for statements in [&procedure.setup, &procedure.body, &procedure.results] {
            self.statements(statements);
        }
        let internal: Vec<_> = (0..procedures.len()).filter(|&other| procedures[other].host == Some(id)).collect();
        self.contains(&internal, Self::procedure);
        self.close("end subroutine");
    }

    /// The part after `contains`, unless it is empty.
    fn contains<T: Copy>(&mut self, items: &[T], print: impl Fn(&mut Self, T)) {
        if !items.is_empty() {
            self.close("contains");
            self.depth += 1;
        }
        items.iter().for_each(|&item| print(self, item));
    }

    fn type_name(&self, number: usize) -> String {
        format!("{}{number}", TYPE_STEMS[self.routine.seed as usize % TYPE_STEMS.len()])
    }

    fn variables(&self, owner: Option<ProcedureId>) -> impl Iterator<Item = &'a Variable> + use<'a> {
        self.routine.variables.iter().filter(move |variable| variable.owner == owner && !variable.is_dropped)
    }

    fn declare(&mut self, variable: &Variable) {
        let mut line = match variable.element {
            Element::Integer(4) => "integer".into(),
            Element::Integer(kind) => format!("integer({kind})"),
            Element::Real(kind) => format!("real({kind})"),
            Element::Record(number) if variable.is_polymorphic => format!("class({})", self.type_name(number)),
            Element::Record(number) => format!("type({})", self.type_name(number)),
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
}

/// flang takes an array that has come through two modules for a scalar, and privatizes it.
fn is_relayed(routine: &Routine) -> bool {
    routine.seed % 2 == 1
}

fn parenthesized(items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) }
}

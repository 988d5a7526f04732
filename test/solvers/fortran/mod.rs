//! Prints solvers as Fortran, with the maps and updates that make them right, or with one of those spoilt.
//! Each routine is a module of its own, so that it can be in any file.

mod jobs;
mod statements;

use crate::{
    flang_faults,
    generators::{LAST_FILE, Unit, main_program},
    syntax::*,
};
use std::collections::BTreeSet;

/// A solver's modules.
#[derive(Clone)]
pub struct Text {
    pub seed: u64,
    pub units: Vec<Unit>,
    /// How many maps and updates it has that could be spoilt.
    pub clauses: usize,
    jobs: jobs::Called,
}

/// A program that runs the solver whose seed is its argument.
pub fn program(texts: &[Text]) -> Vec<Unit> {
    let library = [
        (include_str!("../library/state.f90"), 0, 0),
        (include_str!("../library/lookalikes.f90"), 0, LAST_FILE),
        (include_str!("../library/exits.f90"), 0, 1),
        (include_str!("../library/callees.f90"), CALLEES_FILE, 0),
    ];
    let mut units = library.map(|(text, seeded_file, layer)| Unit { text: text.into(), seeded_file, layer }).to_vec();
    let called = texts.iter().flat_map(|text| text.jobs.iter().copied()).collect();
    units.extend(Home::ALL.map(|home| jobs::unit(home, &called)));
    units.extend(texts.iter().flat_map(|text| text.units.clone()));
    let main = main_program("solver", &texts.iter().map(|text| text.seed).collect::<Vec<_>>());
    units.push(Unit { seeded_file: MAIN_FILE, ..main });
    units
}

/// `spoilt` counts among the [`clauses`](Text::clauses).
pub fn text(solver: &Solver, spoilt: Option<usize>) -> Text {
    let mut clauses = Clauses { spoilt, count: 0 };
    let mut units = vec![variables_module(solver)];
    add_modules(solver, &solver.run, Vec::new(), &mut clauses, &mut units);
    let calls = solver.routines().into_iter().flat_map(Routine::job_calls);
    let jobs = calls.map(|call| (call.home, call.job.name)).collect();
    Text { seed: solver.seed, units, clauses: clauses.count, jobs }
}

fn variables_module(solver: &Solver) -> Unit {
    let mut text = format!("module variables_{}\n", solver.seed);
    for array in (0..ARRAYS).filter(|&array| solver.run.kinds[array] == Kind::OfModule) {
        text += &format!("integer, allocatable :: {}(:)\n", name(&solver.run, array));
    }
    Unit { text: text + "end module\n", seeded_file: CALLEES_FILE, layer: 0 }
}

/// Adds the modules of a routine's callees, and then its own. `resident` is what its caller holds on the device.
fn add_modules(
    solver: &Solver,
    routine: &Routine,
    mut resident: Vec<Array>,
    clauses: &mut Clauses,
    units: &mut Vec<Unit>,
) {
    resident.retain(|&array| !routine.owns(array));
    let mut printer = Printer { solver, routine, clauses, units, resident, loops: 0, text: String::new() };
    printer.module();
    let layer = if routine.callees().is_empty() { 1 } else { LAST_FILE };
    let unit = Unit { text: printer.text, seeded_file: routine.file, layer };
    units.push(unit);
}

fn name(routine: &Routine, array: Array) -> &'static str {
    match routine.kinds[array] {
        Kind::Component => ["object%u", "object%v"][array],
        Kind::Global => "global",
        _ => ["a", "b", "c", "d"][array],
    }
}

/// The arguments of `callee`, by the names that they have in `scope`.
fn arguments(callee: &Routine, scope: &Routine) -> String {
    let passed = (0..ARRAYS).filter(|&array| matches!(callee.kinds[array], Kind::AssumedShape | Kind::ExplicitShape));
    let mut names: Vec<_> = passed.map(|array| name(scope, array)).collect();
    names.extend(callee.object.filter(|object| object.is_dummy).map(|_| "object"));
    names.extend(["step", "check"]);
    names.join(", ")
}

struct Clauses {
    spoilt: Option<usize>,
    count: usize,
}

/// Prints one routine.
struct Printer<'a> {
    solver: &'a Solver,
    routine: &'a Routine,
    clauses: &'a mut Clauses,
    /// Takes the modules of the callees.
    units: &'a mut Vec<Unit>,
    resident: Vec<Array>,
    loops: usize,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn name(&self, array: Array) -> &'static str {
        name(self.routine, array)
    }

    fn has(&self, test: impl Fn(&Statement) -> bool) -> bool {
        self.routine.statements().into_iter().any(test)
    }

    fn module(&mut self) {
        let (seed, routine) = (self.solver.seed, self.routine);
        let (module, heading) = match routine.number {
            0 => (format!("solver_{seed}"), "run()".to_owned()),
            number => (format!("solver_{seed}_{number}"), format!("solve_{number}({})", arguments(routine, routine))),
        };
        self.line(format!("module {module}\nuse callees\nuse exits\nuse variables_{seed}"));
        for Routine { number, .. } in routine.callees() {
            self.line(format!("use solver_{seed}_{number}, only: solve_{number}"));
        }
        self.line(format!("implicit none\ncontains\nsubroutine {heading}"));
        self.declare();
        self.define();
        self.block(&routine.body);
        if routine.owns_object() {
            self.line("check = mod(31 * check + sum(object%history), modulus)");
        }
        if routine.number == 0 {
            let names = (0..ARRAYS).map(|array| self.name(array)).collect::<Vec<_>>().join(", ");
            self.line(format!("print '({LENGTH}(i0, :, 1x))', {names}, check"));
        }
        self.line("end subroutine\nend module");
    }

    fn declare(&mut self) {
        self.line("use iso_c_binding, only: c_f_pointer, c_funloc, c_loc\nexternal :: flush, sleep");
        self.line("integer :: i, k0, k1, k2, k3, step, check, total, bins(3)");
        let calls = self.routine.job_calls().into_iter();
        for job in calls.map(|call| jobs::name(call.home, call.job.name)).collect::<BTreeSet<_>>() {
            self.line(format!("procedure(any_job) :: {job}"));
        }
        for array in 0..ARRAYS {
            let declaration = match self.routine.kinds[array] {
                Kind::Fixed | Kind::ExplicitShape => "integer :: #(n)",
                Kind::Automatic => "integer :: #(n + zero)",
                Kind::AssumedShape => "integer :: #(:)",
                Kind::Allocatable => "integer, allocatable :: #(:)",
                Kind::Pointer => "integer, pointer, contiguous :: #(:)",
                Kind::OfModule | Kind::Global | Kind::Component => continue,
            };
            self.line(declaration.replace('#', self.name(array)));
        }
        match self.routine.object {
            Some(Object { is_polymorphic: false, .. }) => self.line("type(field) :: object"),
            Some(Object { is_dummy: true, .. }) => self.line("class(field) :: object"),
            Some(_) => self.line("class(field), allocatable :: object"),
            None => {}
        }
        // An allocatable that is not needed would still put a test after a loop that ends the routine.
        if self.has(|statement| matches!(statement, Statement::Swap(..))) {
            self.line("integer, allocatable :: spare(:)");
        }
        if self.routine.kinds.contains(&Kind::Pointer) {
            self.line("integer, pointer, contiguous :: view(:)");
        }
        if self.has(|statement| matches!(statement, Statement::BumpAsPatch { .. })) {
            self.line("type(private_box_patch) :: patches(2)");
        }
        if self.has(|statement| matches!(statement, Statement::BumpScalar { .. })) {
            self.line("integer, target :: scalar\ninteger, pointer, contiguous :: cell(:)");
        }
    }

    fn define(&mut self) {
        let routine = self.routine;
        if routine.number == 0 {
            self.line("step = 0; check = 1");
            if self.solver.has(|statement| matches!(statement, Statement::Job(_, call) if call.way == Way::Bound)) {
                self.line("allocate(hired)");
            }
            if self.solver.has_exit_handler() {
                self.line("total = atexit(c_funloc(print_global))");
            }
        }
        if let Some(Object { is_dummy: false, is_polymorphic }) = routine.object {
            if is_polymorphic {
                self.line("allocate(object)");
            }
            self.line("allocate(object%history(1), source=0)");
        }
        for array in (0..ARRAYS).filter(|&array| routine.owns(array)) {
            let name = self.name(array);
            if matches!(routine.kinds[array], Kind::Allocatable | Kind::Pointer | Kind::OfModule | Kind::Component) {
                self.line(format!("allocate({name}(n))"));
            }
            self.line(format!("do i = 1, n\n{name}(i) = {} + i\nend do", 10 * array));
        }
        if self.has(|statement| matches!(statement, Statement::BumpScalar { .. })) {
            self.line("scalar = 0\ncall c_f_pointer(c_loc(scalar), cell, [1])");
        }
        for array in flang_faults::mapped_at_start(routine) {
            self.line(format!("!$omp target data map(alloc: {})\n!$omp end target data", self.name(array)));
        }
    }
}

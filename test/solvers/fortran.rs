//! Prints solvers as Fortran, with the maps and updates that make them right, or with one of those spoilt.

use crate::syntax::*;

const NAMES: [&str; ARRAYS] = ["a", "b", "c", "d"];
const COMBINED: &str = "!$omp target teams distribute parallel do";

/// A solver's module.
#[derive(Clone)]
pub struct Text {
    pub seed: u64,
    pub module: String,
    /// How many maps and updates it has that could be spoilt.
    pub clauses: usize,
}

/// A program that runs the solver whose seed is its argument.
pub fn program(texts: &[Text]) -> String {
    let mut program = include_str!("callees.f90").to_owned();
    program.extend(texts.iter().map(|text| text.module.as_str()));
    program += "program solvers\n";
    program.extend(texts.iter().map(|text| format!("use solver_{0}, only: run_{0} => run\n", text.seed)));
    program += "character(20) :: seed\ncall get_command_argument(1, seed)\n";
    program.extend(texts.iter().map(|text| format!("if (seed == '{0}') call run_{0}()\n", text.seed)));
    program + "end program\n"
}

/// `spoilt` counts among the [`clauses`](Text::clauses).
pub fn text(solver: &Solver, spoilt: Option<usize>) -> Text {
    let mut printer = Printer { solver, spoilt, clauses: 0, resident: Vec::new(), loops: 0, text: String::new() };
    printer.module();
    Text { seed: solver.seed, module: printer.text, clauses: printer.clauses }
}

struct Printer<'a> {
    solver: &'a Solver,
    spoilt: Option<usize>,
    clauses: usize,
    resident: Vec<Array>,
    loops: usize,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn right_or<T>(&mut self, right: T, wrong: T) -> T {
        self.clauses += 1;
        if self.spoilt == Some(self.clauses - 1) { wrong } else { right }
    }

    fn named(&self, kinds: &[Kind]) -> Vec<&'static str> {
        (0..ARRAYS).filter(|&array| kinds.contains(&self.solver.kinds[array])).map(|array| NAMES[array]).collect()
    }

    fn for_each(&mut self, kinds: &[Kind], pattern: &str) {
        self.named(kinds).into_iter().for_each(|name| self.line(pattern.replace('#', name)));
    }

    fn module(&mut self) {
        let (dummies, on_heap) =
            ([Kind::AssumedShape, Kind::ExplicitShape], [Kind::Allocatable, Kind::Pointer, Kind::OfModule]);
        let arguments = self.named(&dummies).join(", ");
        self.line(format!("module solver_{}\nuse callees\nimplicit none", self.solver.seed));
        self.for_each(&[Kind::OfModule], "integer, allocatable :: #(:)");
        self.line("contains\nsubroutine run()");
        self.for_each(&dummies, "integer :: #(n)");
        self.line(format!("call solve({arguments})\nend subroutine\nsubroutine solve({arguments})"));
        self.for_each(&[Kind::Fixed, Kind::ExplicitShape], "integer :: #(n)");
        self.for_each(&[Kind::AssumedShape], "integer :: #(:)");
        self.for_each(&[Kind::Allocatable], "integer, allocatable :: #(:)");
        self.for_each(&[Kind::Pointer], "integer, pointer, contiguous :: #(:)");
        self.line("integer, allocatable :: spare(:)\ninteger, pointer, contiguous :: view(:)");
        self.line("integer :: i, k0, k1, k2, k3, step, check, total");
        self.for_each(&on_heap, "allocate(#(n))");
        self.line("step = 0; check = 1\ndo i = 1, n\na(i) = i; b(i) = 10 + i; c(i) = 20 + i; d(i) = 30 + i\nend do");
        for &array in &self.solver.mapped_at_start {
            self.line(format!("!$omp target data map(alloc: {})\n!$omp end target data", NAMES[array]));
        }
        self.block(&self.solver.body);
        self.line("print '(12(i0, :, 1x))', a, b, c, d, check\nend subroutine\nend module");
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Kernel(kernel) => self.kernel(kernel),
            Statement::Sum { array, is_combined } => self.sum(NAMES[array], is_combined),
            Statement::Read(array, route) => self.read(array, route),
            Statement::Write(array, route) => self.write(array, route),
            Statement::Print(array) => {
                self.update("from", array, Route::Whole);
                self.line(format!("print '(*(i0, :, 1x))', {}", NAMES[array]));
            }
            Statement::Swap(left, right) => {
                let (kind, left, right) = (self.solver.kinds[left], NAMES[left], NAMES[right]);
                self.line(match kind {
                    Kind::Pointer => format!("view => {left}; {left} => {right}; {right} => view"),
                    _ => [(left, "spare"), (right, left), ("spare", right)]
                        .map(|(from, to)| format!("call move_alloc({from}, {to})"))
                        .join("\n"),
                });
            }
            Statement::Reallocate(array) => {
                self.line("deallocate(#); allocate(#(n)); # = step".replace('#', NAMES[array]))
            }
            Statement::Threads(ref both) => {
                self.line("!$omp parallel sections num_threads(2)");
                for statement in both.iter() {
                    self.line("!$omp section");
                    self.statement(statement);
                }
                self.line("!$omp end parallel sections");
            }
            Statement::Loop { trips, ref body } => {
                self.line(format!("do k{} = 1, {trips}\nstep = step + 1", self.loops));
                self.loops += 1;
                self.block(body);
                self.loops -= 1;
                self.line("end do");
            }
            Statement::Sometimes { period, ref body } => {
                self.line(format!("if (mod(step, {period}) == 0) then"));
                self.block(body);
                self.line("end if");
            }
            Statement::Leave { is_exit } => {
                self.line(format!("if (mod(check, 4) == 0) {}", if is_exit { "exit" } else { "cycle" }));
            }
            Statement::Resident { array, is_region, ref body } => self.resident(array, is_region, body),
        }
    }

    fn resident(&mut self, array: Array, is_region: bool, body: &[Statement]) {
        let (name, sends, returns) = (NAMES[array], self.right_or(true, false), self.right_or(true, false));
        self.line(match is_region {
            true => format!("!$omp target data map({}: {name})", map_type(sends, returns)),
            false => format!("!$omp target enter data map({}: {name})", map_type(sends, false)),
        });
        self.resident.push(array);
        self.block(body);
        self.resident.pop();
        self.line(match is_region {
            true => "!$omp end target data".to_owned(),
            false => format!("!$omp target exit data map({}: {name})", if returns { "from" } else { "delete" }),
        });
    }

    fn kernel(&mut self, kernel: Kernel) {
        let Kernel { factor, first, last, launch, .. } = kernel;
        let [to, from, other] = [kernel.to, kernel.from, kernel.other].map(|array| NAMES[array]);
        let arguments = format!("({to}, {from}, {other}, {factor}, {first}, {last}, step)");
        let clauses = match launch {
            Launch::InAssumedShapeCallee => return self.line(format!("call assumed_shape{arguments}")),
            Launch::InExplicitShapeCallee => return self.line(format!("call explicit_shape{arguments}")),
            Launch::Implicit => String::new(),
            Launch::Conditional => " if(target: mod(step, 2) == 0)".to_owned(),
            Launch::Mapped => (0..ARRAYS).map(|array| self.map_clause(kernel, array)).collect(),
        };
        self.line(format!("{COMBINED}{clauses}\ndo i = {first}, {last}"));
        self.line(format!("{to}(i) = mod({from}(i) + {factor} * {other}(i) + step, modulus)\nend do"));
    }

    fn map_clause(&mut self, kernel: Kernel, array: Array) -> String {
        let (is_read, is_written) = (array == kernel.from || array == kernel.other, array == kernel.to);
        if !is_read && !is_written {
            return String::new();
        }
        let keeps_some = is_written && (kernel.first, kernel.last) != (1, LENGTH);
        let sends = (is_read || keeps_some) && self.right_or(true, false);
        let returns = is_written && self.right_or(true, false);
        format!(" map({}: {})", map_type(sends, returns), NAMES[array])
    }

    fn sum(&mut self, name: &str, is_combined: bool) {
        self.line("total = 0");
        let work = format!("reduction(+: total)\ndo i = 1, n\ntotal = total + {name}(i)\nend do");
        if is_combined {
            self.line(format!("{COMBINED} {work}"));
        } else {
            let map = self.right_or(" map(tofrom: total)", "");
            self.line(format!("!$omp target{map}\n!$omp parallel do {work}\n!$omp end target"));
        }
        self.line("check = mod(31 * check + total, modulus)");
    }

    fn read(&mut self, array: Array, route: Route) {
        let name = NAMES[array];
        self.update("from", array, route);
        self.line(match route {
            Route::Element(index) => format!("total = {name}({index})"),
            Route::Alias(index) => format!("view => {name}({index}:); total = view(1)"),
            Route::Whole => format!("total = sum({name})"),
            Route::Callee => format!("call add_up({name}, total)"),
            Route::UnknownCallee => format!("call unknown_add_up({name}, total)"),
        });
        self.line("check = mod(31 * check + total, modulus)");
    }

    fn write(&mut self, array: Array, route: Route) {
        let name = NAMES[array];
        self.line(match route {
            Route::Element(index) => format!("{name}({index}) = step"),
            Route::Alias(index) => format!("view => {name}({index}:); view(1) = step"),
            Route::Whole => format!("{name} = step"),
            Route::Callee => format!("call fill({name}, step)"),
            Route::UnknownCallee => format!("call unknown_fill({name}, step)"),
        });
        self.update("to", array, route);
    }

    fn update(&mut self, direction: &str, array: Array, route: Route) {
        if self.resident.contains(&array) && self.right_or(true, false) {
            let (first, last) = route.elements().into_inner();
            self.line(format!("!$omp target update {direction}({}({first}:{last}))", NAMES[array]));
        }
    }
}

fn map_type(sends: bool, returns: bool) -> &'static str {
    match (sends, returns) {
        (true, true) => "tofrom",
        (true, false) => "to",
        (false, true) => "from",
        (false, false) => "alloc",
    }
}

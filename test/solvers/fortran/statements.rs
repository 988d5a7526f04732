//! Prints the statements of a routine.

use super::{Printer, add_modules, arguments, jobs};
use crate::{flang_faults, jobs::Side, syntax::*};

const COMBINED: &str = "!$omp target teams distribute parallel do";
const FOLD: &str = "check = mod(31 * check + total, modulus)";

impl Printer<'_> {
    fn right_or<T>(&mut self, right: T, wrong: T) -> T {
        self.clauses.count += 1;
        if self.clauses.spoilt == Some(self.clauses.count - 1) { wrong } else { right }
    }

    pub fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Kernel(kernel) => self.kernel(kernel),
            Statement::Sum { array, reduction } => self.sum(self.name(array), reduction),
            Statement::Advance { is_staged: true } => self.line("call advance_staged(object, step)"),
            Statement::Advance { .. } if !flang_faults::can_call_bindings(self.routine.file) => {
                self.line("call advance(object, step)")
            }
            Statement::Advance { .. } => self.line("call object%advance(step)"),
            Statement::Tune => self.line("object%rate = mod(step, 7) + 2; object%cells = n - mod(step, 3)"),
            Statement::Log => self.line("object%history = [object%history, check]"),
            Statement::BumpScalar { is_in_callee } => {
                self.line(match is_in_callee {
                    true => "call bump(cell, 1, step)",
                    false => "!$omp target map(tofrom: cell)\ncell(1) = mod(cell(1) + step, modulus)\n!$omp end target",
                });
                self.line(format!("total = scalar\n{FOLD}"));
            }
            Statement::BumpAsPatch { array, is_by_hand } => {
                let name = self.name(array);
                self.line(format!("patches(1)%u = {name}; patches(2)%u = {name}"));
                if is_by_hand {
                    self.line("call upload_patches(patches(2:2))\ncall upload_fields(patches)");
                    self.line("call download_fields(patches)\ncall drop_patch(patches(2))");
                }
                self.line("call upload_patches(patches)");
                if is_by_hand {
                    self.line(
                        "call upload_fields(patches)\ncall download_fields(patches)\ncall upload_fields(patches)",
                    );
                }
                self.line("call bump_patch(patches(2), step)\ncall download_patches(patches)");
                if is_by_hand {
                    self.line("call download_fields(patches)");
                }
                self.line(format!("{name}(:) = patches(2)%u"));
            }
            Statement::BumpGlobalOrStop { last_step, .. } => {
                self.line(format!("call bump_global_or_stop(step, {last_step})"))
            }
            Statement::AddNeighbours { to, from, merges } => {
                let (to, from) = (self.name(to), self.name(from));
                self.line(format!("!$omp target data map(tofrom: {from}(2:n))\ncall bump({from}(2:n), n - 1, step)"));
                let callee = if merges { "add_neighbours" } else { "add_loaded_neighbours" };
                self.line(format!("call {callee}({to}, {from})\n!$omp end target data"));
            }
            Statement::Call(ref callee) => {
                add_modules(self.solver, callee, self.resident.clone(), self.clauses, self.units);
                self.line(format!("call solve_{}({})", callee.number, arguments(callee, self.routine)));
            }
            Statement::Read(array, route) => self.read(array, route),
            Statement::Write(array, route) => self.write(array, route),
            Statement::Print(array) => {
                self.update("from", array, Route::Whole);
                self.line(format!("print '(*(i0, :, 1x))', {}", self.name(array)));
            }
            Statement::Swap(left, right) => {
                let (kind, left, right) = (self.routine.kinds[left], self.name(left), self.name(right));
                self.line(match kind {
                    Kind::Pointer => format!("view => {left}; {left} => {right}; {right} => view"),
                    _ => [(left, "spare"), (right, left), ("spare", right)]
                        .map(|(from, to)| format!("call move_alloc({from}, {to})"))
                        .join("\n"),
                });
            }
            Statement::Reallocate(array) => {
                self.line("deallocate(#); allocate(#(n)); # = step".replace('#', self.name(array)))
            }
            Statement::Regrow(array) => self.line("# = [#, step]\n# = #(2:)".replace('#', self.name(array))),
            Statement::Job(array, call) => self.job(array, call),
            Statement::Scratch { array, kind, index } => {
                let name = self.name(array);
                self.line(match kind {
                    Kind::Fixed => "block\ninteger :: scratch(n)",
                    Kind::Automatic => "block\ninteger :: scratch(n + zero)",
                    _ => "block\ninteger, allocatable :: scratch(:)\nallocate(scratch(n))",
                });
                self.line(format!("scratch = step\ncall explicit_shape(scratch, {name}, {name}, 1, 2, n, step)"));
                self.line(format!("total = scratch(1) + scratch({index})\nend block\n{FOLD}"));
            }
            Statement::Threads(ref both) => {
                self.line("!$omp parallel sections num_threads(2)");
                for statement in both.iter() {
                    self.line("!$omp section");
                    self.statement(statement);
                }
                self.line("!$omp end parallel sections");
            }
            Statement::Loop { trips, is_constant, ref body } => {
                let unknown = if is_constant { "" } else { " + zero" };
                self.line(format!("do k{} = 1, {trips}{unknown}\nstep = step + 1", self.loops));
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
            Statement::Resident { array, holder, ref body } => self.resident(array, holder, body),
        }
    }

    fn job(&mut self, array: Array, JobCall { job, k, home, way }: JobCall) {
        if matches!(job.side, Side::HostReads | Side::HostWrites) {
            self.update("from", array, Route::Whole);
        }
        let (name, arguments) = (jobs::name(home, job.name), format!("{}, {k}, step, total", self.name(array)));
        self.line("total = 0");
        self.line(match way {
            Way::Direct => format!("call {name}({arguments})"),
            Way::Relayed(relay) => format!("call {}({name}, {arguments})", jobs::name(relay, "relay")),
            Way::Bound => format!("hired%job => {name}\ncall hired%perform({arguments})"),
        });
        if job.side == Side::HostWrites {
            self.update("to", array, Route::Whole);
        }
        self.line(FOLD);
    }

    fn resident(&mut self, array: Array, holder: Holder, body: &[Statement]) {
        let name = self.name(array);
        let [sends, returns] = [(); 2].map(|()| holder == Holder::Callees || self.right_or(true, false));
        let (entry, exit) = match holder {
            Holder::Region => {
                // OpenMP takes a `block` that comes first for all of the region.
                let start = format!("!$omp target data map({}: {name})\ncontinue", map_type(sends, returns));
                (start, "!$omp end target data".into())
            }
            Holder::EnterAndExit => (
                format!("!$omp target enter data map({}: {name})", map_type(sends, false)),
                format!("!$omp target exit data map({}: {name})", if returns { "from" } else { "delete" }),
            ),
            Holder::Callees => (format!("call upload({name})"), format!("call download({name})")),
        };
        self.line(entry);
        self.resident.push(array);
        self.block(body);
        self.resident.pop();
        self.line(exit);
    }

    fn kernel(&mut self, kernel: Kernel) {
        let Kernel { factor, first, last, launch, .. } = kernel;
        let [to, from, other] = kernel.arrays().map(|array| self.name(array));
        let arguments = format!("({to}, {from}, {other}, {factor}, {first}, {last}, step)");
        let clauses = match launch {
            Launch::InCallee(Callee::AssumedShape) => return self.line(format!("call assumed_shape{arguments}")),
            Launch::InCallee(Callee::Searching) => return self.line(format!("call searching{arguments}")),
            Launch::InCallee(Callee::Totalling) => return self.line(format!("call totalling{arguments}")),
            Launch::InCallee(Callee::Tagged) => return self.line(format!("call tagged{arguments}")),
            Launch::InCallee(Callee::Bracketed) => return self.line(format!("call bracketed{arguments}")),
            Launch::InCallee(Callee::Tiled) => return self.line(format!("call tiled{arguments}")),
            Launch::InCallee(Callee::ExplicitShape) => return self.line(format!("call explicit_shape{arguments}")),
            Launch::Implicit => String::new(),
            Launch::Conditional => " if(target: mod(step, 2) == 0)".to_owned(),
            Launch::Chunked => {
                " if(parallel: mod(step, 2) == 0) schedule(static, 3) dist_schedule(static, 8)".to_owned()
            }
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
        format!(" map({}: {})", map_type(sends, returns), self.name(array))
    }

    fn sum(&mut self, name: &str, reduction: Reduction) {
        self.line("total = 0");
        let work = |range: &str| format!("do i = {range}\ntotal = total + {name}(i)\nend do");
        let text = match reduction {
            Reduction::Combined => format!("{COMBINED} reduction(+: total)\n{}", work("1, n")),
            Reduction::InParallel => {
                let map = self.right_or(" map(tofrom: total)", "");
                format!("!$omp target{map}\n!$omp parallel do reduction(+: total)\n{}\n!$omp end target", work("1, n"))
            }
            Reduction::IntoElement => {
                let work = format!("do i = 1, n\nbins(2) = bins(2) + {name}(i)\nend do");
                format!("bins = [1, 0, -1]\n{COMBINED} reduction(+: bins(2))\n{work}\ntotal = sum(bins)")
            }
            Reduction::InTwoLoops => {
                let loops = ["1, n, 2", "2, n, 2"].map(|range| format!("!$omp distribute\n{}\n", work(range))).concat();
                format!("!$omp target teams reduction(+: total)\n{loops}!$omp end target teams")
            }
        };
        self.line(text);
        self.line(FOLD);
    }

    fn read(&mut self, array: Array, route: Route) {
        let name = self.name(array);
        self.update("from", array, route);
        self.line(match route {
            Route::Element(index) => format!("total = {name}({index})"),
            Route::Alias(index) => format!("view => {name}({index}:); total = view(1)"),
            Route::Whole => format!("total = sum({name})"),
            Route::Callee => format!("call add_up({name}, total)"),
            Route::UnknownCallee => format!("call unknown_add_up({name}, total)"),
            Route::Lookalike => "call flush(); total = mailbox".into(),
        });
        self.line(FOLD);
    }

    fn write(&mut self, array: Array, route: Route) {
        let name = self.name(array);
        self.line(match route {
            Route::Element(index) => format!("{name}({index}) = step"),
            Route::Alias(index) => format!("view => {name}({index}:); view(1) = step"),
            Route::Whole => format!("{name} = step"),
            Route::Callee => format!("call fill({name}, step)"),
            Route::UnknownCallee => format!("call unknown_fill({name}, step)"),
            Route::Lookalike => "call sleep(step)".into(),
        });
        self.update("to", array, route);
    }

    fn update(&mut self, direction: &str, array: Array, route: Route) {
        if self.resident.contains(&array) && self.right_or(true, false) {
            let (first, last) = route.elements().into_inner();
            let name = self.name(array);
            self.line(match flang_faults::can_map(self.routine.file, self.routine.kinds[array]) {
                true => format!("!$omp target update {direction}({name}({first}:{last}))"),
                false => format!("call update_{direction}({name}, {first}, {last})"),
            });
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

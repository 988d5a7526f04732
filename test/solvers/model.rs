//! What a solver prints. Its maps are right, so that is what it would print with no directive at all.

use crate::syntax::*;
use std::{array, mem};

pub struct Prediction {
    pub lines: Vec<String>,
    /// How often an array enters the device if nothing is kept, at the least.
    pub entries_unless_kept: usize,
}

pub fn predict(solver: &Solver) -> Prediction {
    let mut state = State { check: 1, ..State::default() };
    if state.routine(&solver.run) != Ending::Stop {
        (0..ARRAYS).for_each(|array| state.print(array));
        state.lines.push(state.check.to_string());
    }
    if solver.has_exit_handler() {
        let global = solver.run.kinds.iter().position(|&kind| kind == Kind::Global).expect("the handler prints it");
        state.lines.push(format!("{:04}", state.arrays[global].iter().sum::<i64>() % MODULUS));
    }
    Prediction { lines: state.lines, entries_unless_kept: state.entries }
}

#[derive(Default)]
struct State {
    /// Those that the current routine names.
    arrays: [[i64; LENGTH]; ARRAYS],
    object: Fields,
    /// The current routine's scalar that an array pointer points to.
    scalar: i64,
    check: i64,
    /// How many iterations have begun, of all loops.
    step: i64,
    resident: Vec<Array>,
    entries: usize,
    lines: Vec<String>,
}

/// The components of an object, other than its two arrays.
#[derive(Default)]
struct Fields {
    rate: i64,
    cells: usize,
    sum_of_history: i64,
}

#[derive(PartialEq)]
enum Ending {
    Done,
    Cycle,
    Exit,
    Stop,
}

impl State {
    fn routine(&mut self, routine: &Routine) -> Ending {
        let (arrays, scalar) = (self.arrays, mem::take(&mut self.scalar));
        let owned: Vec<_> = (0..ARRAYS).filter(|&array| routine.owns(array)).collect();
        for &array in &owned {
            self.arrays[array] = array::from_fn(|index| (10 * array + index + 1) as i64);
        }
        let resident = self.resident.clone();
        self.resident.retain(|array| !owned.contains(array));
        let fresh = Fields { rate: 1, cells: LENGTH, sum_of_history: 0 };
        let object = routine.owns_object().then(|| mem::replace(&mut self.object, fresh));

        let ending = self.block(&routine.body);
        if let Some(object) = object {
            let sum = mem::replace(&mut self.object, object).sum_of_history;
            self.fold_number(sum);
        }
        if routine.number > 0 {
            owned.into_iter().for_each(|array| self.arrays[array] = arrays[array]);
        }
        (self.resident, self.scalar) = (resident, scalar);
        ending
    }

    fn block(&mut self, block: &[Statement]) -> Ending {
        let mut endings = block.iter().map(|statement| self.statement(statement));
        endings.find(|ending| *ending != Ending::Done).unwrap_or(Ending::Done)
    }

    fn statement(&mut self, statement: &Statement) -> Ending {
        match *statement {
            Statement::Kernel(kernel) => self.kernel(kernel),
            Statement::Sum { array, .. } => self.fold(array, Route::Whole),
            Statement::Advance { .. } => {
                let Fields { rate: factor, cells: last, .. } = self.object;
                self.kernel(Kernel { to: 0, from: 0, other: 1, factor, first: 1, last, launch: Launch::Implicit });
            }
            Statement::Tune => {
                self.object.rate = self.step % 7 + 2;
                self.object.cells = LENGTH - (self.step % 3) as usize;
            }
            Statement::Log => self.object.sum_of_history += self.check,
            Statement::BumpScalar { .. } => {
                self.scalar = (self.scalar + self.step) % MODULUS;
                self.fold_number(self.scalar);
            }
            Statement::BumpAsPatch { array, .. } => self.bump(array, 0),
            Statement::BumpGlobalOrStop { array, last_step } => {
                self.bump(array, 0);
                if self.step >= last_step {
                    return Ending::Stop;
                }
            }
            Statement::AddNeighbours { to, from, .. } => {
                self.bump(from, 1);
                for index in 1..LENGTH {
                    let neighbour = if index > 1 { self.arrays[from][index - 1] } else { 0 };
                    self.arrays[to][index] = (neighbour + self.arrays[from][index]) % MODULUS;
                }
            }
            Statement::Read(array, route) => self.fold(array, route),
            Statement::Write(array, route) => {
                route.elements().for_each(|index| self.arrays[array][index - 1] = self.step);
            }
            Statement::Print(array) => self.print(array),
            Statement::Swap(left, right) => self.arrays.swap(left, right),
            Statement::Reallocate(array) => self.arrays[array].fill(self.step),
            Statement::Regrow(array) => {
                self.arrays[array][0] = self.step;
                self.arrays[array].rotate_left(1);
            }
            Statement::Job(array, JobCall { job, k, .. }) => {
                let total = (job.effect)(&mut self.arrays[array], k, self.step);
                self.fold_number(total);
            }
            Statement::Scratch { array, index, .. } => {
                self.fold_number(self.step + (2 * self.arrays[array][index - 1] + self.step) % MODULUS);
            }
            Statement::Call(ref callee) => return self.routine(callee),
            Statement::Threads(ref both) => return self.block(&both[..]),
            Statement::Loop { trips, ref body, .. } => {
                for _ in 0..trips {
                    self.step += 1;
                    match self.block(body) {
                        Ending::Exit => break,
                        Ending::Stop => return Ending::Stop,
                        Ending::Done | Ending::Cycle => {}
                    }
                }
            }
            Statement::Sometimes { period, ref body } if self.step % period == 0 => return self.block(body),
            Statement::Leave { is_exit } if self.check % 4 == 0 => {
                return if is_exit { Ending::Exit } else { Ending::Cycle };
            }
            Statement::Sometimes { .. } | Statement::Leave { .. } => {}
            Statement::Resident { array, ref body, .. } => {
                self.resident.push(array);
                let ending = self.block(body);
                self.resident.pop();
                return ending;
            }
        }
        Ending::Done
    }

    fn kernel(&mut self, Kernel { to, from, other, factor, first, last, launch }: Kernel) {
        for index in first - 1..last {
            let value = self.arrays[from][index] + factor * self.arrays[other][index] + self.step;
            self.arrays[to][index] = value % MODULUS;
        }
        self.entries += usize::from(launch != Launch::Conditional && !self.resident.contains(&to));
    }

    /// Adds the step to all but the `skipped` first elements.
    fn bump(&mut self, array: Array, skipped: usize) {
        self.arrays[array][skipped..].iter_mut().for_each(|value| *value = (*value + self.step) % MODULUS);
    }

    fn fold(&mut self, array: Array, route: Route) {
        self.fold_number(route.elements().map(|index| self.arrays[array][index - 1]).sum());
    }

    fn fold_number(&mut self, number: i64) {
        self.check = (31 * self.check + number) % MODULUS;
    }

    fn print(&mut self, array: Array) {
        self.lines.push(self.arrays[array].map(|value| value.to_string()).join(" "));
    }
}

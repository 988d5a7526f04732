//! What a solver prints. Its maps are right, so that is what it would print with no directive at all.

use crate::syntax::*;
use std::array;

pub fn output(solver: &Solver) -> String {
    let arrays = array::from_fn(|array| array::from_fn(|index| (10 * array + index + 1) as i64));
    let mut state = State { arrays, check: 1, step: 0, output: String::new() };
    state.block(&solver.body);
    (0..ARRAYS).for_each(|array| state.print(array));
    format!("{}{}\n", state.output, state.check)
}

struct State {
    arrays: [[i64; LENGTH]; ARRAYS],
    check: i64,
    /// How many iterations have begun, of all loops.
    step: i64,
    output: String,
}

#[derive(PartialEq)]
enum Ending {
    Done,
    Cycle,
    Exit,
}

impl State {
    fn block(&mut self, block: &[Statement]) -> Ending {
        let mut endings = block.iter().map(|statement| self.statement(statement));
        endings.find(|ending| *ending != Ending::Done).unwrap_or(Ending::Done)
    }

    fn statement(&mut self, statement: &Statement) -> Ending {
        match *statement {
            Statement::Kernel(Kernel { to, from, other, factor, first, last, .. }) => {
                for index in first - 1..last {
                    let value = self.arrays[from][index] + factor * self.arrays[other][index] + self.step;
                    self.arrays[to][index] = value % MODULUS;
                }
            }
            Statement::Sum { array, .. } => self.fold(array, Route::Whole),
            Statement::Read(array, route) => self.fold(array, route),
            Statement::Write(array, route) => {
                route.elements().for_each(|index| self.arrays[array][index - 1] = self.step);
            }
            Statement::Print(array) => self.print(array),
            Statement::Swap(left, right) => self.arrays.swap(left, right),
            Statement::Reallocate(array) => self.arrays[array].fill(self.step),
            Statement::Threads(ref both) => return self.block(&both[..]),
            Statement::Loop { trips, ref body } => {
                for _ in 0..trips {
                    self.step += 1;
                    if self.block(body) == Ending::Exit {
                        break;
                    }
                }
            }
            Statement::Sometimes { period, ref body } if self.step % period == 0 => return self.block(body),
            Statement::Leave { is_exit } if self.check % 4 == 0 => {
                return if is_exit { Ending::Exit } else { Ending::Cycle };
            }
            Statement::Sometimes { .. } | Statement::Leave { .. } => {}
            Statement::Resident { ref body, .. } => return self.block(body),
        }
        Ending::Done
    }

    fn fold(&mut self, array: Array, route: Route) {
        let sum: i64 = route.elements().map(|index| self.arrays[array][index - 1]).sum();
        self.check = (31 * self.check + sum) % MODULUS;
    }

    fn print(&mut self, array: Array) {
        self.output += &(self.arrays[array].map(|value| value.to_string()).join(" ") + "\n");
    }
}

//! Makes a right solver of a seed.

use crate::syntax::*;
use fastrand::Rng;

pub fn solver(seed: u64) -> Solver {
    let mut random = Rng::with_seed(seed);
    let all = [Kind::Fixed, Kind::Allocatable, Kind::Pointer, Kind::OfModule, Kind::AssumedShape, Kind::ExplicitShape];
    // Two arrays of one kind can be swapped.
    let [twins, third, fourth] = [(); 3].map(|()| all[random.usize(..all.len())]);
    let kinds = [twins, twins, third, fourth];
    let (resident, in_threads) = (Vec::new(), Vec::new());
    let mut generator = Generator { random, kinds, resident, in_threads, depth: 0, can_leave: false, kernels: 0 };
    let body = vec![generator.outermost()];
    let is_at_risk = |array: &Array| kinds[*array] == Kind::AssumedShape && generator.in_threads.contains(array);
    Solver { seed, kinds, mapped_at_start: (0..ARRAYS).filter(is_at_risk).collect(), body }
}

/// Compiling a kernel takes far longer than all else.
const MOST_KERNELS: usize = 3;
const DEEPEST: usize = 3;

struct Generator {
    random: Rng,
    kinds: [Kind; ARRAYS],
    resident: Vec<Array>,
    /// The arrays that the solver's own code maps inside a parallel region.
    in_threads: Vec<Array>,
    depth: usize,
    /// Whether `exit` and `cycle` would leave no data on the device.
    can_leave: bool,
    /// Those in the solver's own code.
    kernels: usize,
}

impl Generator {
    fn outermost(&mut self) -> Statement {
        if self.random.usize(..4) == 0 { self.resident(|this| vec![this.outermost()]) } else { self.time_loop() }
    }

    fn time_loop(&mut self) -> Statement {
        let could_leave = std::mem::replace(&mut self.can_leave, true);
        let mut body = self.block();
        let kernel = self.kernel();
        body.insert(self.random.usize(..=body.len()), Statement::Kernel(kernel));
        self.can_leave = could_leave;
        Statement::Loop { trips: self.random.i64(if self.depth == 0 { 3..7 } else { 0..4 }), body }
    }

    fn resident(&mut self, body: impl FnOnce(&mut Self) -> Vec<Statement>) -> Statement {
        let array = self.array();
        if self.resident.contains(&array) {
            return Statement::Sometimes { period: 1, body: body(self) };
        }
        let could_leave = std::mem::replace(&mut self.can_leave, false);
        self.resident.push(array);
        let body = body(self);
        self.resident.pop();
        self.can_leave = could_leave;
        Statement::Resident { array, is_region: self.random.bool(), body }
    }

    fn block(&mut self) -> Vec<Statement> {
        self.depth += 1;
        let length = self.random.usize(1..=if self.depth == 1 { 5 } else { 2 });
        let block = std::iter::repeat_with(|| self.statement()).flatten().take(length).collect();
        self.depth -= 1;
        block
    }

    /// None if the statement that chance has picked does not fit here.
    fn statement(&mut self) -> Option<Statement> {
        let (array, can_nest) = (self.array(), self.depth < DEEPEST);
        let can_move = |array: Array| !self.resident.contains(&array);
        let is_allocatable = matches!(self.kinds[array], Kind::Allocatable | Kind::OfModule);
        let can_swap = matches!(self.kinds[0], Kind::Allocatable | Kind::Pointer) && can_move(0) && can_move(1);
        Some(match self.random.usize(..24) {
            0..=5 => Statement::Kernel(self.kernel()),
            6 if self.has_room() => Statement::Sum { array, is_combined: self.random.bool() },
            7..=9 => Statement::Read(array, self.route(array)),
            10..=12 => Statement::Write(array, self.route(array)),
            13 => Statement::Print(array),
            14 | 15 if can_swap => Statement::Swap(0, 1),
            16 if is_allocatable && !self.resident.contains(&array) => Statement::Reallocate(array),
            17 => self.threads()?,
            18 if can_nest => self.time_loop(),
            19..=21 if can_nest => Statement::Sometimes { period: self.random.i64(2..4), body: self.block() },
            22 if self.can_leave => Statement::Leave { is_exit: self.random.bool() },
            23 if can_nest => self.resident(Self::block),
            _ => return None,
        })
    }

    fn threads(&mut self) -> Option<Statement> {
        let (first, array) = (self.kernel(), self.array());
        if [first.to, first.from, first.other].contains(&array) {
            return None;
        }
        let second = match self.random.bool() {
            true => Statement::Write(array, Route::Whole),
            false if first.from == first.to => return None,
            false => {
                let launch = Launch::InAssumedShapeCallee;
                Statement::Kernel(Kernel { to: array, other: first.from, launch, ..first })
            }
        };
        if !matches!(first.launch, Launch::InAssumedShapeCallee | Launch::InExplicitShapeCallee) {
            self.in_threads.extend([first.to, first.from, first.other]);
        }
        Some(Statement::Threads(Box::new([Statement::Kernel(first), second])))
    }

    fn kernel(&mut self) -> Kernel {
        let [to, mut from, mut other] = [(); 3].map(|()| self.array());
        let (first, last) = match self.random.usize(..6) {
            0 => (2, LENGTH),
            1 => (1, self.random.usize(0..LENGTH)),
            _ => (1, LENGTH),
        };
        let is_any_resident = [to, from, other].iter().any(|array| self.resident.contains(array));
        let launch = match self.random.usize(..10) {
            0..=2 if self.has_room() => Launch::Implicit,
            3 | 4 if self.has_room() => Launch::Mapped,
            5 if !is_any_resident && self.has_room() => Launch::Conditional,
            _ => {
                // A dummy that changes has no second name.
                [from, other] = [from, other].map(|array| if array == to { (to + 1) % ARRAYS } else { array });
                if self.random.bool() { Launch::InAssumedShapeCallee } else { Launch::InExplicitShapeCallee }
            }
        };
        Kernel { to, from, other, factor: self.random.i64(1..9), first, last, launch }
    }

    /// Counts a kernel, if there is room for one.
    fn has_room(&mut self) -> bool {
        self.kernels += 1;
        self.kernels <= MOST_KERNELS
    }

    fn route(&mut self, array: Array) -> Route {
        let index = self.random.usize(1..=LENGTH);
        match self.random.usize(..8) {
            0 => Route::Whole,
            1 => Route::Callee,
            2 => Route::UnknownCallee,
            3 | 4 if self.kinds[array] == Kind::Pointer => Route::Alias(index),
            _ => Route::Element(index),
        }
    }

    fn array(&mut self) -> Array {
        self.random.usize(..ARRAYS)
    }
}

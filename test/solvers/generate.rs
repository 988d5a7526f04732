//! Makes a right solver of a seed.

use crate::{
    flang_faults,
    generators::Device,
    jobs::{JOBS, ROWS, Side},
    syntax::*,
};
use fastrand::Rng;
use std::{array, mem};

/// Compiling a kernel takes far longer than all else.
const MOST_KERNELS: usize = 2;
const MOST_ROUTINES: usize = 4;
const DEEPEST: usize = 3;

pub fn solver(seed: u64) -> Solver {
    solver_for(seed, Device::Cpu)
}

pub fn solver_for(seed: u64, device: Device) -> Solver {
    let first_job = Some((seed % JOBS.len() as u64) as usize);
    let mut generator =
        Generator { random: Rng::with_seed(seed), device, scope: Scope::default(), kernels: 0, routines: 0, first_job };
    Solver { seed, run: generator.run() }
}

struct Generator {
    random: Rng,
    device: Device,
    scope: Scope,
    /// Those in the solver's own code.
    kernels: usize,
    /// Those other than `run`.
    routines: usize,
    /// Seeds take the jobs in turn, so that a few have them all.
    first_job: Option<usize>,
}

/// Where the next statement goes.
#[derive(Clone)]
struct Scope {
    kinds: [Kind; ARRAYS],
    has_object: bool,
    file: usize,
    resident: Vec<Array>,
    /// Whether any data is resident, even some that this routine cannot name.
    holds_data: bool,
    depth: usize,
    /// Whether `exit` and `cycle` would leave no data on the device.
    can_leave: bool,
}

impl Default for Scope {
    fn default() -> Self {
        let (kinds, resident) = ([Kind::Fixed; ARRAYS], Vec::new());
        Self { kinds, has_object: false, file: MAIN_FILE, resident, holds_data: false, depth: 0, can_leave: false }
    }
}

impl Generator {
    /// Most often it only calls the routine with the time loop.
    fn run(&mut self) -> Routine {
        use Kind::*;
        // Two arrays of one kind can be swapped.
        let twins = self.pick(&[Fixed, Fixed, Allocatable, Pointer, OfModule, Component, Component]);
        let third = self.pick(&[Fixed, Allocatable, Pointer, OfModule, Global, Global, Global]);
        let kinds = [twins, twins, third, self.pick(&[Fixed, Allocatable, Pointer, OfModule])];
        let object = (twins == Component).then(|| Object { is_dummy: false, is_polymorphic: self.random.bool() });
        let file = self.pick(&[CALLEES_FILE, SHARED_FILE, STOCK_FILE, MAIN_FILE, MAIN_FILE, MAIN_FILE, MAIN_FILE]);
        self.scope = Scope { kinds, has_object: object.is_some(), file, ..Scope::default() };
        let body = vec![if self.one_in(4) { self.outermost() } else { self.call() }];
        Routine { number: 0, file, kinds, object, body }
    }

    fn call(&mut self) -> Statement {
        self.routines += 1;
        let (number, caller, is_plain) = (self.routines, self.scope.clone(), self.one_in(3));
        let file = self.random.usize(CALLEES_FILE..=caller.file);
        // Only with plain arrays has a routine of stock flang's any directive.
        let has_plain_arrays = is_plain || (file == STOCK_FILE && !self.one_in(3));
        let (kinds, object) = if has_plain_arrays { (self.plain_kinds(), None) } else { self.any_kinds() };
        let mut callee = Routine { number, file, kinds, object, body: Vec::new() };
        self.scope = Scope { kinds, has_object: object.is_some(), file, can_leave: false, ..caller.clone() };
        self.scope.resident.retain(|&array| !callee.owns(array));

        callee.body = match self.random.usize(..6) {
            0 if self.routines < MOST_ROUTINES => vec![self.call()],
            _ if is_plain => self.plain_body(),
            1..=3 if self.scope.depth > 0 => self.time_step(),
            _ => vec![self.outermost()],
        };
        // Without these reads, its loop is the last thing that the routine does.
        for array in (0..ARRAYS).filter(|&array| !is_plain && callee.owns(array)).collect::<Vec<_>>() {
            if !self.one_in(4) {
                callee.body.push(Statement::Read(array, self.route(array)));
            }
        }
        self.scope = caller;
        Statement::Call(Box::new(callee))
    }

    /// A callee has each array from its caller, or has one of its own in that position.
    fn any_kinds(&mut self) -> ([Kind; ARRAYS], Option<Object>) {
        use Kind::*;
        let choices =
            [Fixed, Automatic, Allocatable, Pointer, AssumedShape, AssumedShape, ExplicitShape, ExplicitShape];
        let [mut twins, third, fourth] = [(); 3].map(|()| self.pick(&choices));
        let mut object = None;
        let is_dummy = self.scope.has_object && !self.one_in(5);
        if is_dummy || (!self.is_of_module(0) && self.one_in(10)) {
            (twins, object) = (Component, Some(Object { is_dummy, is_polymorphic: self.random.bool() }));
        }
        let kinds = [twins, twins, third, fourth];
        (array::from_fn(|array| if self.is_of_module(array) { self.scope.kinds[array] } else { kinds[array] }), object)
    }

    /// No array has a descriptor or is in a module, where its address would escape.
    fn plain_kinds(&mut self) -> [Kind; ARRAYS] {
        let is_passed = array::from_fn(|array| !self.is_of_module(array) && self.random.bool());
        is_passed.map(|is_passed| if is_passed { Kind::ExplicitShape } else { Kind::Fixed })
    }

    /// Such an array is not passed to a routine, in which it would change under two names.
    fn is_of_module(&self, array: Array) -> bool {
        matches!(self.scope.kinds[array], Kind::OfModule | Kind::Global)
    }

    /// Only calls in a loop, with an element stored before it and loaded after. LLVM sees all that happens to the
    /// arrays, and makes the most of what it is told about the callees.
    fn plain_body(&mut self) -> Vec<Statement> {
        let kernels: Vec<_> = (0..self.random.usize(1..=2)).map(|_| self.kernel_in(Callee::ExplicitShape)).collect();
        let (array, element) = (kernels[0].to, Route::Element(self.random.usize(1..=LENGTH)));
        let body = kernels.into_iter().map(Statement::Kernel).collect();
        let time_loop = Statement::Loop { trips: self.random.i64(2..5), is_constant: self.one_in(5), body };
        let mut body = vec![Statement::Write(array, element), time_loop];
        if !self.one_in(4) {
            body.push(Statement::Read(array, element));
        }
        body
    }

    fn outermost(&mut self) -> Statement {
        if self.one_in(4) { self.resident(|this| vec![this.outermost()]) } else { self.time_loop() }
    }

    fn time_loop(&mut self) -> Statement {
        let could_leave = mem::replace(&mut self.scope.can_leave, true);
        let body = self.time_step();
        self.scope.can_leave = could_leave;
        let trips = self.random.i64(if self.scope.depth == 0 { 3..7 } else { 0..4 });
        Statement::Loop { trips, is_constant: self.random.bool(), body }
    }

    /// A block with at least one launch.
    fn time_step(&mut self) -> Vec<Statement> {
        let mut body = self.block();
        let launches = match self.scope.has_object && !self.one_in(3) {
            true => vec![Statement::Advance { is_staged: false }, Statement::Tune],
            false => vec![Statement::Kernel(self.kernel())],
        };
        for statement in launches {
            body.insert(self.random.usize(..=body.len()), statement);
        }
        body
    }

    fn resident(&mut self, body: impl FnOnce(&mut Self) -> Vec<Statement>) -> Statement {
        let array = self.array();
        // OpenMP lets no component of a record join others that are present, as those of the next launch would.
        if self.is_resident(array) || self.scope.kinds[array] == Kind::Component {
            return Statement::Sometimes { period: 1, body: body(self) };
        }
        let outside = self.scope.clone();
        self.scope.resident.push(array);
        (self.scope.holds_data, self.scope.can_leave) = (true, false);
        let body = body(self);
        self.scope = outside;
        let holder = self.pick(&[Holder::Region, Holder::EnterAndExit, Holder::Callees]);
        Statement::Resident { array, holder: if self.can_map(array) { holder } else { Holder::Callees }, body }
    }

    fn block(&mut self) -> Vec<Statement> {
        self.scope.depth += 1;
        let length = self.random.usize(1..=if self.scope.depth == 1 { 5 } else { 2 });
        let block = std::iter::repeat_with(|| self.statement()).flatten().take(length).collect();
        self.scope.depth -= 1;
        block
    }

    /// None if the statement that chance has picked does not fit here.
    fn statement(&mut self) -> Option<Statement> {
        let Scope { kinds, has_object, holds_data, depth, can_leave, .. } = self.scope;
        let (array, second, can_nest) = (self.array(), self.array(), depth < DEEPEST);
        let can_move = |array: Array| !self.is_resident(array);
        let is_allocatable = matches!(kinds[array], Kind::Allocatable | Kind::OfModule | Kind::Component);
        let can_swap =
            matches!(kinds[0], Kind::Allocatable | Kind::Pointer | Kind::Component) && can_move(0) && can_move(1);
        let (is_free, global) = (can_move(array), kinds.iter().position(|&kind| kind == Kind::Global));
        let can_use_clauses = flang_faults::can_use_clauses(self.scope.file);
        Some(match self.random.usize(..62) {
            0..=5 => Statement::Kernel(self.kernel()),
            6 | 38 | 39 if can_use_clauses && self.has_room() => Statement::Sum {
                array,
                reduction: self.pick(&[
                    Reduction::Combined,
                    Reduction::InParallel,
                    Reduction::InTwoLoops,
                    Reduction::IntoElement,
                ]),
            },
            7..=9 => Statement::Read(array, self.route(array)),
            10..=12 => Statement::Write(array, self.route(array)),
            13 => Statement::Print(array),
            14 | 15 if can_swap => Statement::Swap(0, 1),
            16 if is_allocatable && is_free => Statement::Reallocate(array),
            17 => self.threads()?,
            18 if can_nest => self.time_loop(),
            19..=21 if can_nest => Statement::Sometimes { period: self.random.i64(2..4), body: self.block() },
            22 if can_leave => Statement::Leave { is_exit: self.random.bool() },
            23 if can_nest => self.resident(Self::block),
            24 | 25 if can_nest && self.routines < MOST_ROUTINES => self.call(),
            26 if has_object => Statement::Advance { is_staged: true },
            27 | 28 | 40 | 41 if has_object => Statement::Log,
            29 => Statement::BumpScalar {
                is_in_callee: self.random.bool() || !self.can_map_kind(Kind::Pointer) || !self.has_room(),
            },
            30 if is_free => Statement::BumpAsPatch { array, is_by_hand: self.random.bool() },
            31 | 42 | 43 if is_free && self.can_map(array) && array != second && kinds[array] != Kind::Component => {
                // The other form loads an element that is not mapped. That is a mistake, at which the simulator stops.
                let merges = self.random.bool() || self.device == Device::Simulator;
                Statement::AddNeighbours { to: second, from: array, merges }
            }
            32 if !holds_data => Statement::BumpGlobalOrStop { array: global?, last_step: self.random.i64(3..9) },
            33 | 44 => Statement::Read(global?, Route::Lookalike),
            34 | 45 => Statement::Write(global?, Route::Lookalike),
            35 if is_allocatable && is_free => Statement::Regrow(array),
            36 | 37 => Statement::Scratch {
                array,
                kind: self.pick(&[Kind::Fixed, Kind::Automatic, Kind::Allocatable]),
                index: self.random.usize(2..=LENGTH),
            },
            46.. => self.job(array)?,
            _ => return None,
        })
    }

    fn job(&mut self, array: Array) -> Option<Statement> {
        let job = &JOBS[self.first_job.take().unwrap_or_else(|| self.random.usize(..JOBS.len()))];
        let [home, relay] = [(); 2].map(|()| self.pick(&[Home::Ours, Home::Ours, Home::Shared, Home::Stock]));
        let way = self.pick(&[Way::Direct, Way::Direct, Way::Direct, Way::Relayed(relay), Way::Bound]);
        let way =
            if way == Way::Bound && !flang_faults::can_call_bindings(self.scope.file) { Way::Direct } else { way };
        let call = JobCall { job, k: self.random.usize(1..=ROWS), home, way };
        (job.side != Side::OwnMaps || !self.is_resident(array)).then_some(Statement::Job(array, call))
    }

    fn threads(&mut self) -> Option<Statement> {
        let (first, array) = (self.kernel(), self.array());
        // A kernel that names a component may map the whole record.
        let shares_record = self.scope.has_object && array < 2 && first.arrays().iter().any(|&other| other < 2);
        if first.arrays().contains(&array) || shares_record {
            return None;
        }
        let second = match self.random.bool() {
            true if self.random.bool() => self.job(array)?,
            true => Statement::Write(array, Route::Whole),
            false if first.from == first.to || self.scope.kinds[first.from] == Kind::Component => return None,
            false => {
                let launch = Launch::InCallee(Callee::AssumedShape);
                Statement::Kernel(Kernel { to: array, other: first.from, launch, ..first })
            }
        };
        Some(Statement::Threads(Box::new([Statement::Kernel(first), second])))
    }

    fn kernel(&mut self) -> Kernel {
        let kernel = self.any_kernel();
        let is_any_resident = kernel.arrays().into_iter().any(|array| self.is_resident(array));
        let can_map = kernel.arrays().into_iter().all(|array| self.can_map(array));
        let can_use_clauses = flang_faults::can_use_clauses(self.scope.file);
        let launch = match self.random.usize(..10) {
            0 if can_use_clauses && self.has_room() => self.pick(&[Launch::Implicit, Launch::Chunked]),
            1 if can_map && self.has_room() => Launch::Implicit,
            2 | 3 if can_map && self.has_room() => Launch::Mapped,
            4 if can_use_clauses && !is_any_resident && self.has_room() => Launch::Conditional,
            5..=7 => {
                use Callee::*;
                let callee = self.pick(&[Searching, Totalling, Tagged, Bracketed, Tiled]);
                return self.kernel_in(callee);
            }
            _ if self.random.bool() => return self.kernel_in(Callee::AssumedShape),
            _ => return self.kernel_in(Callee::ExplicitShape),
        };
        Kernel { launch, ..kernel }
    }

    fn kernel_in(&mut self, callee: Callee) -> Kernel {
        let kernel = self.any_kernel();
        // A dummy that changes has no second name.
        let [from, other] =
            [kernel.from, kernel.other].map(|array| if array == kernel.to { (array + 1) % ARRAYS } else { array });
        Kernel { from, other, launch: Launch::InCallee(callee), ..kernel }
    }

    fn any_kernel(&mut self) -> Kernel {
        let [to, from, other] = [(); 3].map(|()| self.array());
        let (first, last) = match self.random.usize(..6) {
            0 => (2, LENGTH),
            1 => (1, self.random.usize(0..LENGTH)),
            _ => (1, LENGTH),
        };
        Kernel { to, from, other, factor: self.random.i64(1..9), first, last, launch: Launch::Implicit }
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
            3 | 4 if self.scope.kinds[array] == Kind::Pointer => Route::Alias(index),
            _ => Route::Element(index),
        }
    }

    fn can_map(&self, array: Array) -> bool {
        self.can_map_kind(self.scope.kinds[array])
    }

    fn can_map_kind(&self, kind: Kind) -> bool {
        flang_faults::can_map(self.scope.file, kind)
    }

    fn is_resident(&self, array: Array) -> bool {
        self.scope.resident.contains(&array)
    }

    fn array(&mut self) -> Array {
        self.random.usize(..ARRAYS)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.usize(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }
}

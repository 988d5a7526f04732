//! Loops and arithmetic, for kernels and for the host.

use super::Generator;
use crate::syntax::*;

/// The index of the loop over a private array.
const SCRATCH_INDEX: usize = 2;

/// The bounds of one loop over a dimension of the arrays.
#[derive(Clone)]
pub struct Sweep {
    first: Expression,
    last: Expression,
    /// The value of the index at an array's first element.
    origin: i64,
    /// It leaves out the first and last element, so that neighbours can be read.
    is_interior: bool,
}

impl Sweep {
    pub fn around(&self, index: usize, body: Vec<Statement>) -> Statement {
        Statement::Loop(Loop { index, first: self.first.clone(), last: self.last.clone(), body })
    }
}

impl Generator {
    /// A target region, without its maps.
    pub fn region(&mut self, scope: ProcedureId, form: Form) -> Option<Target> {
        let mut target = Target { form, ..Target::default() };
        let output = self.choose(scope, |variable| variable.role == Role::Data && variable.rank() > 0)?;
        let sweeps = self.sweeps(scope, output)?;
        let mut value = self.value(scope, &sweeps)?;
        let mut before = Vec::new();
        if self.chance(if form == Form::Plain { 85 } else { 30 })
            && let Some(scratch) = self.choose(scope, |variable| variable.role == Role::Scratch)
        {
            before = self.use_scratch(scope, &mut target, scratch, &sweeps)?;
            value = Expression::binary(Operator::Add, value, Expression::Read(self.element(scratch, &sweeps, false)));
        }

        let mut inner = Vec::new();
        let reduces = form != Form::Plain && self.chance(22);
        let stores = !reduces || self.chance(40);
        if stores {
            inner.push(self.store(output, value.clone(), &sweeps));
        }
        if reduces {
            inner.insert(0, self.reduce(scope, &mut target, value, &sweeps)?);
        }
        if form == Form::Plain {
            target.body = before;
            target.body.push(nest(&sweeps, inner));
            if self.chance(70) {
                target.body.push(self.scalar_assignment(scope, Role::Data)?);
            }
        } else {
            target.collapse = if self.chance(70) { sweeps.len() } else { 1 };
            target.body = vec![nest(&sweeps, [before, inner].concat())];
            self.add_limits(scope, &mut target)?;
        }
        let reduced = target.reduction.map(|(_, variable)| Place::whole(variable));
        let mentions = flatten(&target.body).into_iter().flat_map(|statement| match statement {
            Statement::Assign(_, value) => value.places(),
            _ => Vec::new(),
        });
        let reads_partial_result = mentions.filter(|&place| Some(place) == reduced).count() > 1;
        let stores_to_it = Some(output) == reduced && stores;
        (!reads_partial_result && !stores_to_it).then_some(target)
    }

    /// A statement that changes a variable of this role on the host.
    pub fn host_work(&mut self, scope: ProcedureId, role: Role) -> Option<Statement> {
        let output = self.choose(scope, |variable| variable.role == role)?;
        if self.routine.declaration(output).is_scalar() {
            return self.scalar_assignment(scope, role);
        }
        let sweeps = self.sweeps(scope, output)?;
        let value = self.value(scope, &sweeps)?;
        Some(nest(&sweeps, vec![self.store(output, value, &sweeps)]))
    }

    pub fn scalar_assignment(&mut self, scope: ProcedureId, role: Role) -> Option<Statement> {
        let output = self.choose(scope, |variable| variable.role == role && variable.is_scalar())?;
        let value = if self.chance(50) { self.value(scope, &[])? } else { Expression::Literal(self.random.i64(1..=9)) };
        Some(self.store(output, value, &[]))
    }

    /// A statement that adds to a scalar on the host.
    pub fn increment(&mut self, scalar: Place) -> Statement {
        Statement::Assign(Reference::scalar(scalar), Expression::scalar(scalar).plus(self.random.i64(1..=3)))
    }

    pub fn store(&mut self, output: Place, mut value: Expression, sweeps: &[Sweep]) -> Statement {
        let element = self.element(output, sweeps, false);
        if self.chance(45) {
            value = Expression::binary(Operator::Add, Expression::Read(element.clone()), value);
        }
        Statement::Assign(element, value)
    }

    fn reduce(
        &mut self,
        scope: ProcedureId,
        target: &mut Target,
        value: Expression,
        sweeps: &[Sweep],
    ) -> Option<Statement> {
        let is_array = self.chance(45);
        // OpenMP takes a section of an assumed-size array, and we refuse it.
        let fits = |variable: &Variable| {
            if is_array {
                variable.rank() > 0 && variable.storage != Storage::AssumedSize
            } else {
                variable.is_scalar()
            }
        };
        let sum = self.choose(scope, |variable| variable.role == Role::Data && fits(variable))?;
        if sum.component.is_some() {
            return None;
        }
        let operator = self.weighted(&[(5, Operator::Add), (2, Operator::Max), (1, Operator::Min)]);
        target.reduction = Some((operator, sum.variable));
        let element = self.reduced_element(sum, target, &sweeps[0]);
        Some(Statement::Assign(element.clone(), Expression::binary(operator, Expression::Read(element), value)))
    }

    /// Chooses the target's window: one element, some around that, or all that the innermost loop passes.
    fn reduced_element(&mut self, place: Place, target: &mut Target, innermost: &Sweep) -> Reference {
        let mut element = self.element(place, &[], false);
        let Some(Dimension { lower, extent, .. }) = self.routine.declaration(place).dimensions.first().cloned() else {
            return element;
        };
        let literal = |subscript: &Expression| if let Expression::Literal(value) = *subscript { value } else { lower };
        target.reduced_window = element.subscripts.iter().map(|one| literal(one)..=literal(one)).collect();
        let (chosen, upper) = (literal(&element.subscripts[0]), lower + extent - 1);
        match self.random.u32(0..3) {
            0 => {}
            1 => target.reduced_window[0] = self.random.i64(lower..=chosen)..=self.random.i64(chosen..=upper),
            _ => {
                let margin = i64::from(innermost.is_interior);
                target.reduced_window[0] = lower + margin..=upper - margin;
                element.subscripts[0] = Expression::Index(0).plus(lower - innermost.origin);
            }
        }
        element
    }

    /// Makes `scratch` private, and returns the statements that write it.
    fn use_scratch(
        &mut self,
        scope: ProcedureId,
        target: &mut Target,
        scratch: Place,
        sweeps: &[Sweep],
    ) -> Option<Vec<Statement>> {
        if target.form == Form::Plain && self.chance(70) {
            target.firstprivate.push(scratch.variable);
            let value = self.value(scope, &[])?;
            return Some(if self.chance(60) { vec![self.store(scratch, value, &[])] } else { Vec::new() });
        }
        target.private.push(scratch.variable);
        let value = self.value(scope, if target.form == Form::Plain { &[] } else { sweeps })?;
        Some(vec![self.define(scope, scratch, value)?])
    }

    /// An assignment to a private scalar, or a loop that fills a private array.
    pub fn define(&mut self, scope: ProcedureId, scratch: Place, value: Expression) -> Option<Statement> {
        let Some(dimension) = self.routine.declaration(scratch).dimensions.first().cloned() else {
            return Some(Statement::Assign(Reference::scalar(scratch), value));
        };
        let index = Expression::Index(SCRATCH_INDEX);
        let element = Reference { place: scratch, subscripts: vec![index.clone()] };
        let body = vec![Statement::Assign(element, Expression::binary(Operator::Add, value, index))];
        let first = Expression::Literal(dimension.lower);
        let last = self.extent(scope, 0)?.plus(dimension.lower - 1);
        Some(Statement::Loop(Loop { index: SCRATCH_INDEX, first, last, body }))
    }

    pub fn add_limits(&mut self, scope: ProcedureId, target: &mut Target) -> Option<()> {
        for limit in [Limit::Teams, Limit::ThreadsPerTeam, Limit::Threads] {
            let is_allowed = if limit == Limit::Threads { target.has_threads() } else { target.has_teams() };
            if is_allowed && self.chance(12) {
                let count = self.choose(scope, |variable| variable.role == Role::Count)?;
                target.limits.push((limit, Expression::scalar(count)));
            }
        }
        self.add_schedules(scope, target)
    }

    fn add_schedules(&mut self, scope: ProcedureId, target: &mut Target) -> Option<()> {
        let of_threads = self.weighted(&[(2, Schedule::Static), (1, Schedule::Dynamic), (1, Schedule::Guided)]);
        let is_distributed = target.has_teams() && target.form != Form::TeamsLoop;
        for (schedule, is_allowed) in [(of_threads, target.has_threads()), (Schedule::OfTeams, is_distributed)] {
            if is_allowed && self.chance(18) {
                let chunk = match self.random.u32(0..5) {
                    0 => None,
                    1 | 2 => Some(Expression::scalar(self.choose(scope, |variable| variable.role == Role::Count)?)),
                    _ => Some(Expression::Literal(self.random.i64(1..=5))),
                };
                target.schedules.push((schedule, chunk));
            }
        }
        Some(())
    }

    pub fn add_condition(&mut self, scope: ProcedureId, target: &mut Target) -> Option<()> {
        let of_threads = if target.has_threads() { 2 } else { 0 };
        let construct = self.weighted(&[(1, Switched::Target), (of_threads, Switched::Parallel), (2, Switched::All)]);
        let count = Expression::scalar(self.choose(scope, |variable| variable.role == Role::Count)?);
        target.condition = Some(Condition { construct, count, threshold: self.random.i64(1..=3) });
        Some(())
    }

    pub fn sweeps(&mut self, scope: ProcedureId, array: Place) -> Option<Vec<Sweep>> {
        let declaration = self.routine.declaration(array).clone();
        let mut sweeps = Vec::new();
        for (dimension, &Dimension { lower, .. }) in declaration.dimensions.iter().enumerate() {
            let mut sweep = Sweep {
                first: Expression::Literal(1),
                last: self.extent(scope, dimension)?,
                origin: 1,
                is_interior: false,
            };
            match self.random.u32(0..100) {
                0..12 if declaration.storage != Storage::AssumedSize => {
                    sweep.first = Expression::Inquire(Inquiry::Lower, array, dimension);
                    sweep.last = Expression::Inquire(Inquiry::Upper, array, dimension);
                    sweep.origin = lower;
                }
                12..30 => {
                    sweep = Sweep {
                        first: Expression::Literal(2),
                        last: sweep.last.plus(-1),
                        origin: 1,
                        is_interior: true,
                    };
                }
                30..37 => sweep.last = Expression::scalar(self.choose(scope, |variable| variable.role == Role::Count)?),
                _ => {}
            }
            sweeps.push(sweep);
        }
        Some(sweeps)
    }

    /// One way to spell the extent of a dimension.
    fn extent(&mut self, scope: ProcedureId, dimension: usize) -> Option<Expression> {
        Some(match self.random.u32(0..100) {
            0..8 => Expression::Literal(self.extents[dimension]),
            8..35 => {
                let has_size = |variable: &Variable| {
                    variable.role == Role::Data
                        && variable.rank() > dimension
                        && variable.storage != Storage::AssumedSize
                };
                Expression::Inquire(Inquiry::Size, self.choose(scope, has_size)?, dimension)
            }
            draw => {
                // A record's own count of its cells is the likelier choice.
                let holders = self.places(scope, |variable| variable.role == Role::Extent(dimension));
                Expression::scalar(if draw < 75 { *holders.last()? } else { holders[0] })
            }
        })
    }

    /// The element that an iteration works on. A dimension with no loop gets a constant subscript.
    pub fn element(&mut self, place: Place, sweeps: &[Sweep], may_be_neighbour: bool) -> Reference {
        let mut subscripts = Vec::new();
        for (index, dimension) in self.routine.declaration(place).dimensions.clone().into_iter().enumerate() {
            subscripts.push(match sweeps.get(index) {
                Some(sweep) => {
                    let shift = if may_be_neighbour && sweep.is_interior { self.random.i64(-1..=1) } else { 0 };
                    Expression::Index(index).plus(dimension.lower - sweep.origin + shift)
                }
                None => Expression::Literal(dimension.lower + self.random.i64(0..dimension.extent)),
            });
        }
        Reference { place, subscripts }
    }

    pub fn value(&mut self, scope: ProcedureId, sweeps: &[Sweep]) -> Option<Expression> {
        let mut value = self.term(scope, sweeps)?;
        if self.chance(50) {
            let operator = self.weighted(&[(3, Operator::Add), (1, Operator::Subtract)]);
            value = Expression::binary(operator, value, self.term(scope, sweeps)?);
        }
        if self.chance(35)
            && let Some(step) = self.choose(scope, |variable| variable.role == Role::Step)
        {
            value = Expression::binary(Operator::Add, value, Expression::scalar(step));
        }
        Some(value.plus(self.random.i64(0..=5)))
    }

    fn term(&mut self, scope: ProcedureId, sweeps: &[Sweep]) -> Option<Expression> {
        if !sweeps.is_empty() && self.chance(10) {
            return Some(Expression::Index(0));
        }
        let array = self.choose(scope, |variable| variable.role == Role::Data && variable.rank() > 0)?;
        let element = Expression::Read(self.element(array, sweeps, true));
        let factor = match self.random.u32(0..100) {
            0..30 => {
                Expression::scalar(self.choose(scope, |variable| variable.role == Role::Data && variable.is_scalar())?)
            }
            30..45 => Expression::Literal(self.random.i64(2..=3)),
            _ => return Some(element),
        };
        Some(Expression::binary(Operator::Multiply, factor, element))
    }
}

/// The first dimension is the innermost loop.
pub fn nest(sweeps: &[Sweep], mut body: Vec<Statement>) -> Statement {
    for (index, sweep) in sweeps.iter().enumerate() {
        body = vec![sweep.around(index, body)];
    }
    body.remove(0)
}

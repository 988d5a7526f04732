//! Runs a target region: its captures and private copies, its maps, and its parallel loops.

use super::{Checked, Effect, Machine, Mode, memory::Block, memory::BlockId, require};
use crate::syntax::*;
use std::collections::HashMap;

/// What the iterations of a parallel loop have touched.
#[derive(Default)]
pub struct Iterations {
    current: usize,
    /// Private and reduction variables.
    exempt: Vec<BlockId>,
    /// For each cell, the first iteration to touch it, whether another has, and whether any wrote.
    cells: HashMap<(BlockId, usize), (usize, bool, bool)>,
}

impl Iterations {
    pub(super) fn touch(&mut self, block: BlockId, offset: usize, effect: Effect) -> Checked {
        if self.exempt.contains(&block) {
            return Ok(());
        }
        let (first, is_shared, is_written) = self.cells.entry((block, offset)).or_insert((self.current, false, false));
        *is_shared |= *first != self.current;
        *is_written |= effect == Effect::Write;
        require(!(*is_shared && *is_written), "the iterations of a parallel loop are in a race")
    }
}

impl Machine<'_> {
    pub fn target(&mut self, target: &Target) -> Checked {
        let mode = self.mode;
        if let Some(Condition { construct, count, threshold }) = &target.condition
            && *construct != Switched::Parallel
        {
            let start = self.accesses.len();
            if self.evaluate(count)? <= *threshold {
                self.mode = Mode::Host;
            }
            self.settle_on_host(start)?;
        }
        self.launch(target)?;
        self.mode = mode;
        Ok(())
    }

    fn launch(&mut self, target: &Target) -> Checked {
        let named = target.named();
        let mut maps = target.maps.clone();
        // A combined construct maps its reduction variable, whatever else is asked for it.
        if let Some((_, variable)) = target.reduction
            && target.form != Form::NestedTeams
        {
            maps.push(reduction_map(target, Place::whole(variable))?);
        }
        let listed: Vec<_> = maps.iter().map(|map| map.place.variable).collect();
        let mut firstprivate = target.firstprivate.clone();
        for variable in distinct(named.iter().map(|place| place.variable).collect()) {
            if listed.contains(&variable) || target.private.contains(&variable) || firstprivate.contains(&variable) {
                continue;
            }
            require(self.routine.variables[variable].storage != Storage::AssumedSize, "an assumed size is not mapped")?;
            if self.is_absent(variable) {
                continue;
            }
            if self.routine.variables[variable].is_scalar() {
                firstprivate.push(variable);
            } else {
                maps.extend(self.implicit_maps(variable, target)?);
            }
        }

        maps.extend(self.unlisted_components(target)?);

        // At the launch, the host evaluates the bounds and takes the firstprivate values.
        let launch = self.accesses.len();
        let controls = self.controls(target)?;
        let entries = self.entries(&maps)?;
        let shared = self.bindings.clone();
        let mut captured = Vec::new();
        for &variable in &firstprivate {
            let original = self.block(Place::whole(variable))?;
            self.note(original, variable, Effect::Read);
            self.privatize(variable, self.blocks[original].host.clone());
            captured.push(original);
        }
        for &variable in &target.private {
            let original = self.block(Place::whole(variable))?;
            self.privatize(variable, vec![None; self.blocks[original].host.len()]);
            captured.push(original);
        }
        self.settle(launch, &Tasking::default(), Vec::new())?;

        let start = self.accesses.len();
        self.enter(&entries)?;
        self.in_kernel = true;
        require(self.controls(target)? == controls, "the host and the device disagree on a bound")?;
        self.region(target)?;
        self.in_kernel = false;
        self.exit(&entries)?;
        self.bindings = shared;
        self.settle(start, &target.tasking, captured)
    }

    fn controls(&mut self, target: &Target) -> Checked<Vec<i64>> {
        target.controls().into_iter().map(|control| self.evaluate(control)).collect()
    }

    fn privatize(&mut self, variable: VariableId, cells: Vec<Option<i64>>) {
        self.bindings.insert(Place::whole(variable), self.blocks.len());
        self.blocks.push(Block { host: cells, is_private: true, ..Block::default() });
    }

    fn region(&mut self, target: &Target) -> Checked {
        if target.form == Form::Plain {
            return self.statements(&target.body);
        }
        let reduced = target.reduction.map(|(_, variable)| variable);
        if let Some(variable) = reduced {
            self.combine(target, Place::whole(variable))?;
        }
        self.in_parallel(&target.body, target.collapse, &target.private, reduced)
    }

    /// A reduction updates each element of its section, and the body must not know the array by another name.
    fn combine(&mut self, target: &Target, place: Place) -> Checked {
        let Some((along, across)) = target.reduced_window.split_first() else { return Ok(()) };
        for other in target.named().into_iter().filter(|&other| other != place) {
            require(self.block(other).ok() != Some(self.block(place)?), "a reduced array has a second name")?;
        }
        for row in along.clone() {
            let subscripts = std::iter::once(row).chain(across.iter().map(|range| *range.start()));
            let element = Reference { place, subscripts: subscripts.map(Expression::Literal).collect() };
            self.cell(&element, Effect::Write)?.ok_or("undefined data is reduced")?;
        }
        Ok(())
    }

    /// Runs a nest, of which the `depth` outermost loops are parallel.
    pub fn in_parallel(
        &mut self,
        nest: &[Statement],
        depth: usize,
        private: &[VariableId],
        reduced: Option<VariableId>,
    ) -> Checked {
        let mut exempt = Vec::new();
        for variable in private.iter().copied().chain(reduced) {
            exempt.push(self.block(Place::whole(variable))?);
        }
        self.iterations.push(Iterations { exempt, ..Iterations::default() });
        self.parallel_loops(private, nest, depth)?;
        self.iterations.pop();
        Ok(())
    }

    fn parallel_loops(&mut self, private: &[VariableId], body: &[Statement], depth: usize) -> Checked {
        if depth == 0 {
            return self.iteration(private, body);
        }
        let [Statement::Loop(outer)] = body else { unreachable!("a loop directive needs a perfect nest") };
        for value in self.evaluate(&outer.first)?..=self.evaluate(&outer.last)? {
            self.indices[outer.index] = value;
            self.parallel_loops(private, &outer.body, depth - 1)?;
        }
        Ok(())
    }

    /// Any iteration may be a thread's first, so private data starts undefined in each.
    fn iteration(&mut self, private: &[VariableId], body: &[Statement]) -> Checked {
        if let Some(innermost) = self.iterations.last_mut() {
            innermost.current += 1;
        }
        for &variable in private {
            let block = self.block(Place::whole(variable))?;
            self.blocks[block].host.fill(None);
        }
        self.statements(body)
    }

    pub fn on_device(&self) -> bool {
        self.in_kernel && self.mode == Mode::Device
    }
}

/// A clause may map more of the array than is reduced. If it sends that, to copy it all back changes nothing.
fn reduction_map(target: &Target, place: Place) -> Checked<Map> {
    let own = Map { window: target.reduced_window.clone(), ..Map::new(place, MapKind::ToFrom) };
    let mut listed = target.maps.iter().filter(|map| map.place == place && !own.window.is_empty());
    require(listed.clone().all(|map| map.kind.copies_in()), "an array is sent only where it is reduced")?;
    Ok(listed.next().map_or(own, |map| Map { section: map.section.clone(), ..Map::new(place, MapKind::ToFrom) }))
}

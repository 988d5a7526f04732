//! Map and depend clauses. Map types lean towards what the use of a variable calls for, but any
//! may come up: the model rejects those that lose a value which is needed.

use super::Generator;
use crate::syntax::{MapKind::*, *};
use std::ops::RangeInclusive;

impl Generator {
    pub fn target_maps(&mut self, scope: ProcedureId, target: &Target) -> Vec<Map> {
        let (read, written) = (read(&target.body), written(&target.body));
        let named = target.named();
        let mut maps = Vec::new();
        for variable in distinct(named.iter().map(|place| place.variable).collect()) {
            let declaration = &self.routine.variables[variable];
            let is_written = written.iter().any(|place| place.variable == variable);
            let percent = match declaration.role {
                Role::Scratch | Role::Step => 0,
                _ if declaration.storage == Storage::AssumedSize => 100,
                _ if is_written && target.form == Form::NestedTeams && declaration.is_scalar() => 100,
                _ if is_written => 75,
                _ if declaration.is_scalar() => 35,
                _ => 60,
            };
            if !self.chance(percent) {
                continue;
            }
            for place in self.items(variable, &named) {
                let overlaps = |other: &Place| *other == place || Place::whole(other.variable) == place;
                let is_bound = place.component.is_some() && !read.contains(&place) && !written.contains(&place);
                if is_bound && self.routine.variables[variable].has_descriptor() && self.chance(80) {
                    continue;
                }
                let kind = match (read.iter().any(overlaps), written.iter().any(overlaps)) {
                    (true, true) => self.weighted(&[(12, ToFrom), (2, To), (1, From), (1, Alloc)]),
                    (false, true) => self.weighted(&[(8, From), (6, ToFrom), (1, To), (1, Alloc)]),
                    (_, false) => self.weighted(&[(12, To), (3, ToFrom), (1, Alloc)]),
                };
                maps.push(self.map(place, kind));
            }
        }
        if self.chance(25)
            && let Some(unused) = self.choose(scope, is_mappable)
            && !named.iter().any(|place| place.variable == unused.variable)
        {
            let kind = self.weighted(&[(4, To), (4, ToFrom), (1, From), (1, Alloc)]);
            let place = if self.chance(50) { unused } else { Place::whole(unused.variable) };
            maps.push(self.map(place, kind));
        }
        self.finish(maps, Alloc)
    }

    /// Maps for a data region around `statements`, of most of what they use.
    pub fn region_maps(&mut self, scope: ProcedureId, statements: &[Statement]) -> Option<Vec<Map>> {
        let used = self.used_by(statements);
        let visible = self.places(scope, is_mappable);
        let mut maps = Vec::new();
        for variable in distinct(used.iter().map(|place| place.variable).collect()) {
            let percent = if self.routine.variables[variable].is_scalar() { 25 } else { 75 };
            if visible.iter().any(|place| place.variable == variable) && self.chance(percent) {
                for place in self.items(variable, &used) {
                    let kind = self.weighted(&[(8, ToFrom), (6, To), (2, From), (2, Alloc)]);
                    maps.push(Map { always: false, ..self.map(place, kind) });
                }
            }
        }
        (!maps.is_empty()).then_some(maps)
    }

    /// The same maps, as those of an `enter data` and an `exit data`.
    pub fn enter_and_exit(&mut self, maps: &[Map]) -> (Vec<Map>, Vec<Map>) {
        let drop = self.weighted(&[(1, Release), (1, Delete)]);
        let mut entering = Vec::new();
        let mut leaving = Vec::new();
        for map in maps {
            entering.push(Map { kind: if map.kind.copies_in() { To } else { Alloc }, ..map.clone() });
            leaving.push(Map { kind: if map.kind.copies_out() { From } else { drop }, ..map.clone() });
        }
        (self.finish(entering, Alloc), self.finish(leaving, drop))
    }

    /// An update of a place, or of the whole record that it is in.
    pub fn motion(&mut self, place: Place) -> Map {
        let place = if place.component.is_some() && self.chance(40) { Place::whole(place.variable) } else { place };
        let kind = self.weighted(&[(1, To), (1, From)]);
        let dimensions = self.routine.declaration(place).dimensions.clone();
        if !dimensions.is_empty() && self.chance(if dimensions.len() > 1 { 85 } else { 35 }) {
            let window = dimensions.iter().map(|dimension| self.subscripts(dimension)).collect();
            return Map { window, ..Map::new(place, kind) };
        }
        Map { always: false, ..self.map(place, kind) }
    }

    /// One subscript, all of them, or some neighbours.
    fn subscripts(&mut self, dimension: &Dimension) -> RangeInclusive<i64> {
        let last = dimension.lower + dimension.extent - 1;
        let first = self.random.i64(dimension.lower..=last);
        match self.random.u32(0..3) {
            0 => first..=first,
            1 => dimension.lower..=last,
            _ => first..=self.random.i64(first..=last),
        }
    }

    /// Orders the maps, and sometimes lists an item twice, with `neutral` or with half of `tofrom`.
    pub fn finish(&mut self, mut maps: Vec<Map>, neutral: MapKind) -> Vec<Map> {
        if !maps.is_empty() && self.chance(12) {
            let index = self.random.usize(..maps.len());
            let mut second = maps[index].clone();
            if second.kind == ToFrom && self.chance(60) {
                (maps[index].kind, second.kind) = (To, From);
            } else if self.chance(70) {
                second = Map { kind: neutral, always: false, ..second };
            }
            maps.push(second);
        }
        self.random.shuffle(&mut maps);
        maps
    }

    /// Dependences on what a target maps or names.
    pub fn depends(&mut self, target: &Target) -> Vec<(Dependence, VariableId)> {
        let (read, written) = (read(&target.body), written(&target.body));
        let mut depends = Vec::new();
        for variable in distinct(target.named().iter().map(|place| place.variable).collect()) {
            let declaration = &self.routine.variables[variable];
            let is_in = |places: &[Place]| places.iter().any(|place| place.variable == variable);
            if declaration.role != Role::Data || declaration.storage == Storage::AssumedSize {
                continue;
            }
            match (is_in(&read), is_in(&written)) {
                (true, true) => depends.push((Dependence::InOut, variable)),
                (false, true) => depends.push((Dependence::Out, variable)),
                _ if declaration.is_scalar() => {}
                _ => depends.push((self.weighted(&[(3, Dependence::In), (1, Dependence::InOut)]), variable)),
            }
        }
        depends
    }

    /// A variable as one item, or a record as the components of it that are `used`.
    fn items(&mut self, variable: VariableId, used: &[Place]) -> Vec<Place> {
        if self.routine.variables[variable].is_record() && self.chance(55) {
            return used.iter().copied().filter(|place| place.variable == variable).collect();
        }
        vec![Place::whole(variable)]
    }

    fn map(&mut self, place: Place, kind: MapKind) -> Map {
        let declaration = self.routine.declaration(place).clone();
        let mut map = Map::new(place, kind);
        if declaration.role != Role::Data && kind != ToFrom {
            map.kind = To;
        }
        map.always = map.kind != Alloc && self.chance(8);
        if let [dimension] = &declaration.dimensions[..]
            && (declaration.storage == Storage::AssumedSize || self.chance(15))
        {
            // The bounds of an allocation may name a variable that this procedure cannot see.
            let is_visible = !declaration.is_allocated_later();
            let constant = Expression::Literal(dimension.lower + dimension.extent - 1);
            let last = if is_visible { dimension.upper.clone() } else { constant };
            let margin = i64::from(self.chance(35));
            map.section = Some((Expression::Literal(dimension.lower + margin), last.plus(-margin)));
        }
        map
    }

    /// What the kernels among `statements` name, and what their calls pass or reach.
    pub fn used_by(&self, statements: &[Statement]) -> Vec<Place> {
        let mut used = Vec::new();
        for statement in flatten(statements) {
            match statement {
                Statement::Target(target) => used.extend(target.named()),
                Statement::Call { callee, actuals } => {
                    let callee = &self.routine.procedures[*callee];
                    for place in self.used_by(&callee.body) {
                        let position = callee.dummies.iter().position(|&dummy| dummy == place.variable);
                        used.push(position.map_or(place, |position| Place { variable: actuals[position], ..place }));
                    }
                }
                _ => {}
            }
        }
        used.retain(|place| place.variable != ABSENT);
        distinct(used)
    }
}

fn is_mappable(variable: &Variable) -> bool {
    !matches!(variable.role, Role::Scratch | Role::Step)
}

//! Lifts the maps of a construct into variables.

use super::{entry::Entry, variable::Variable};
use crate::{
    diagnostic::Diagnostic,
    program::{Program, address::Address},
};
use dialects::{
    ir::Value,
    llvm::Function,
    omp::{self, Construct, DeviceUse, MapInfo, Private, Target},
};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub struct MapList<'m> {
    pub construct: Construct<'m>,
    pub variables: Vec<Variable<'m>>,
    /// Whether each member is listed once, has one parent, and has no members of its own, as
    /// LLVM's translation expects.
    pub is_regular: bool,
}

impl<'m> MapList<'m> {
    /// The error is for what the verifier lets through but no pass can make sense of.
    pub fn read(program: &Program<'m>, construct: Construct<'m>) -> Result<Self, Box<Diagnostic>> {
        let at = construct.op().location();
        let infos = map_infos(construct, &construct.map_operands())?;
        let arguments = construct.as_target().map(Target::map_arguments).unwrap_or_default();
        let entry = |info: MapInfo<'m>, index: Option<usize>, path| Entry {
            info,
            index,
            argument: index.and_then(|index| arguments.get(index).copied()),
            path,
            flags: info.flags(),
        };
        let positions: FxHashMap<_, _> = infos.iter().enumerate().rev().map(|(index, &info)| (info, index)).collect();
        let mut parent_counts = FxHashMap::<_, usize>::default();
        for member in infos.iter().flat_map(|info| info.members()) {
            *parent_counts.entry(member.info).or_default() += 1;
        }
        let mut variables = Vec::new();
        for (index, &info) in infos.iter().enumerate().filter(|(_, info)| !parent_counts.contains_key(info)) {
            let members =
                info.members().into_iter().map(|one| entry(one.info, positions.get(&one.info).copied(), one.path));
            variables.push(Variable {
                parent: entry(info, Some(index), Vec::new()),
                members: members.collect(),
                privatizers: Vec::new(),
            });
        }
        let is_regular = variables.len() + parent_counts.len() == infos.len()
            && parent_counts
                .iter()
                .all(|(info, &count)| count == 1 && positions.contains_key(info) && info.members().is_empty());

        for private in construct.as_target().map(Target::privates).unwrap_or_default() {
            let Some(privatizer) = program.privatizer(private.symbol) else {
                let error = Diagnostic::error(at, format!("the privatizer @{} is missing", private.symbol));
                return Err(error.help("define it with omp.private in the same module").into());
            };
            let Some(index) = private.map_index else { continue };
            let Some(variable) =
                variables.iter_mut().find(|variable| variable.parent.index == usize::try_from(index).ok())
            else {
                let count = infos.len();
                let fault = if (0..count as i64).contains(&index) {
                    "names a member".to_owned()
                } else {
                    format!("is out of range: map_entries has {count}")
                };
                let error = Diagnostic::error(at, format!("map_idx={index} of @{} {fault}", private.symbol));
                return Err(error
                    .help("map_idx is the position in map_entries, from 0, of the variable's own entry")
                    .into());
            };
            variable.privatizers.push(privatizer);
        }
        Ok(Self { construct, variables, is_regular })
    }

    /// The items of `has_device_addr`, which are in no list of maps.
    pub fn device_addresses(&self) -> Vec<Variable<'m>> {
        let Some(target) = self.construct.as_target() else { return Vec::new() };
        let mut arguments = target.device_address_arguments().into_iter();
        let infos = target.device_address_operands().into_iter().map_while(MapInfo::defining);
        infos.map(|info| Variable::apart(Entry { argument: arguments.next(), ..Entry::apart(info) })).collect()
    }

    /// The variable that brings the original of a private variable to the kernel.
    pub fn variable_of(&self, private: Private<'m>) -> Option<&Variable<'m>> {
        let index = usize::try_from(private.map_index?).ok()?;
        self.variables.iter().find(|variable| variable.parent.index == Some(index))
    }

    /// What a kernel calls its private copy of the variable.
    pub fn private_copy(&self, variable: &Variable<'m>) -> Option<Value<'m>> {
        let (target, index) = (self.target(), variable.parent.index.map(|index| index as i64));
        let position = target.privates().iter().position(|private| private.map_index == index)?;
        omp::private_arguments(target.op()).get(position).map(|&(argument, ..)| argument)
    }

    /// How many parameters a target's kernel has.
    pub fn parameter_count(&self) -> usize {
        self.variables.len() + self.target().device_address_operands().len()
    }

    /// On a target, the number of the kernel's parameter.
    pub fn position_of(&self, variable: &Variable<'m>) -> usize {
        self.variables.partition_point(|other| other.parent.index < variable.parent.index)
    }

    /// Panics unless the construct is a target.
    pub fn target(&self) -> Target<'m> {
        self.construct.as_target().expect("the list is a target's")
    }

    /// The variables, sorted into sets that have one address. A kernel takes all maps of one address from
    /// the first, so the variables of a set stand or fall together.
    pub fn by_address(&self, program: &Program<'m>) -> Vec<Vec<&Variable<'m>>> {
        let mut sets = IndexMap::<_, Vec<_>>::new();
        for variable in &self.variables {
            sets.entry(Address::of(program, variable.parent.info.var_ptr())).or_default().push(variable);
        }
        sets.into_values().collect()
    }

    /// The other variables that have the address of `variable`.
    pub fn duplicates(&self, program: &Program<'m>, variable: &Variable<'m>) -> impl Iterator<Item = &Variable<'m>> {
        let (address, index) = (Address::of(program, variable.parent.info.var_ptr()), variable.parent.index);
        let others = self.variables.iter().filter(move |other| other.parent.index != index);
        others.filter(move |other| Address::of(program, other.parent.info.var_ptr()) == address)
    }
}

/// The lists of each function that has any, in their order.
pub fn by_function<'l, 'm>(lists: &'l [MapList<'m>]) -> IndexMap<Function<'m>, Vec<&'l MapList<'m>>> {
    let mut functions = IndexMap::<_, Vec<_>>::new();
    for list in lists {
        if let Some(function) = Function::around(list.construct.op()) {
            functions.entry(function).or_default().push(list);
        }
    }
    functions
}

/// The maps that `operands` of a construct stand for.
pub fn map_infos<'m>(construct: Construct<'m>, operands: &[Value<'m>]) -> Result<Vec<MapInfo<'m>>, Box<Diagnostic>> {
    let check = |&operand| {
        let Some(info) = MapInfo::defining(operand) else {
            return Err(Diagnostic::error(
                construct.op().location(),
                "a map operand is not the result of omp.map.info",
            )
            .into());
        };
        let complete = |info: MapInfo| {
            info.is_well_formed() && info.bounds().iter().all(|bounds| bounds.lower().and(bounds.upper()).is_some())
        };
        if !complete(info) || !info.members().iter().all(|member| complete(member.info)) {
            let help =
                "each member needs an omp.map.info and an index, and each omp.map.bounds a lower and an upper bound";
            return Err(Diagnostic::error(info.location(), "the members or bounds of this map are malformed")
                .help(help)
                .into());
        }
        Ok(info)
    };
    operands.iter().map(check).collect()
}

/// The items of `use_device_addr` and `use_device_ptr`, each with the uses of its parts.
pub fn device_uses(construct: Construct<'_>) -> Vec<(DeviceUse<'_>, Vec<DeviceUse<'_>>)> {
    let uses = construct.device_uses();
    let has_part = |root: &DeviceUse, one: &DeviceUse| root.info.members().iter().any(|own| own.info == one.info);
    let roots = uses.iter().filter(|one| !uses.iter().any(|root| has_part(root, one)));
    roots.map(|root| (*root, uses.iter().copied().filter(|one| has_part(root, one)).collect())).collect()
}

/// Whether the map has parts.
pub fn has_parts(info: MapInfo) -> bool {
    !info.members().is_empty()
}

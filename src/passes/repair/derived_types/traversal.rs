//! What a mapper does for each structure that it meets, as plain data.

use super::{
    declared,
    types::{Field, Types},
};
use crate::{
    fortran::{derived_type::Kind, descriptor::DescriptorKind, mappers},
    model::entry::Entry,
    program::Program,
};
use dialects::omp::{MapInfo, Mapper};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Which components move.
#[derive(Clone, Default)]
pub struct Rules<'m> {
    /// The procedure whose declared mappers apply. None if none do.
    pub procedure: Option<&'m str>,
    /// The mapper of the outermost structure, in place of its default one.
    pub mapper: Option<Mapper<'m>>,
    /// Offsets in the outermost structure whose descriptors are left alone.
    pub skipped_offsets: Vec<u64>,
    /// Bytes of the outermost structure whose allocatables the kernel cannot reach.
    pub unreached: Vec<Range<u64>>,
    /// None leaves pointers alone. Otherwise these are followed, and the rest refreshed.
    pub followed: Option<FxHashSet<Field<'m>>>,
}

/// The nodes name each other by position, as a type can hold itself. The first is for the outermost structure.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Traversal<'m> {
    pub nodes: Vec<Node<'m>>,
    pub root: Element<'m>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Node<'m> {
    pub size: u64,
    /// The structures that lie in this one and have steps or descriptors: offset, count and node.
    pub inner: Vec<(u64, u64, usize)>,
    /// All the descriptors of the structure itself.
    pub descriptors: Vec<(u64, DescriptorKind, Step<'m>)>,
    /// The user's mapper, and the elements of each of its maps that holds structures.
    pub declared: Option<(Mapper<'m>, Vec<(MapInfo<'m>, Element<'m>)>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step<'m> {
    Leave,
    /// Move no data, but keep a resident descriptor up to date.
    Refresh,
    MapAllocatable(Element<'m>),
    MapPointee(Element<'m>),
}

/// What to do for each element of some data.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Element<'m> {
    /// The node of the declared type. None for plain data.
    pub declared: Option<usize>,
    /// The nodes for dynamic types, by their tables.
    pub extensions: Vec<(&'m str, usize)>,
}

impl Element<'_> {
    /// For elements that have the type of this node, and no other.
    pub fn of(node: usize) -> Self {
        Self { declared: Some(node), extensions: Vec::new() }
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.declared.into_iter().chain(self.extensions.iter().map(|&(_, node)| node))
    }
}

impl<'m> Traversal<'m> {
    /// None if a table is missing. The structures of `table` may be of an extended type if `is_described`.
    pub fn plan(
        program: &Program<'m>,
        types: &Types<'m>,
        rules: &Rules<'m>,
        table: &'m str,
        is_described: bool,
    ) -> Option<Self> {
        let mut planner = Planner { program, types, rules, nodes: Vec::new(), known: FxHashMap::default() };
        let (skipped, unreached) = (&rules.skipped_offsets, &rules.unreached);
        let place = Position { skipped, unreached, is_behind_pointer: false, mapper: Choice::of(rules.mapper) };
        let root = planner.element(Some(table), is_described, place)?;
        Some(Self { nodes: planner.nodes, root })
    }

    /// Whether the structures' own bytes are all that there is to map.
    pub fn is_flat(&self) -> bool {
        let has_steps = |node: &Node| node.descriptors.iter().any(|(_, _, step)| *step != Step::Leave);
        !self.nodes.iter().any(|node| node.declared.is_some() || has_steps(node))
    }

    /// Whether all that it maps belongs to the structures: it follows no pointer, and no mapper of the user's.
    pub fn maps_only_owned_data(&self) -> bool {
        let follows = |node: &Node| node.descriptors.iter().any(|(_, _, step)| matches!(step, Step::MapPointee(_)));
        !self.nodes.iter().any(|node| node.declared.is_some() || follows(node))
    }
}

/// Where the planner has met a structure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position<'a, 'm> {
    skipped: &'a [u64],
    unreached: &'a [Range<u64>],
    /// Pointers can form a cycle, so no second one is followed to a type that could close it.
    is_behind_pointer: bool,
    mapper: Choice<'m>,
}

/// Which of the user's mappers applies to a structure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Choice<'m> {
    Default,
    Named(Mapper<'m>),
    None,
}

impl<'m> Choice<'m> {
    fn of(mapper: Option<Mapper<'m>>) -> Self {
        mapper.map_or(Self::Default, Self::Named)
    }
}

struct Planner<'a, 'm> {
    program: &'a Program<'m>,
    types: &'a Types<'m>,
    rules: &'a Rules<'m>,
    nodes: Vec<Node<'m>>,
    known: FxHashMap<NodeKey<'m>, usize>,
}

/// A type, and the fields of a [`Position`].
type NodeKey<'m> = (&'m str, Vec<u64>, Vec<Range<u64>>, bool, Choice<'m>);

impl<'m> Planner<'_, 'm> {
    fn element(&mut self, table: Option<&'m str>, may_be_extended: bool, at: Position<'_, 'm>) -> Option<Element<'m>> {
        let Some(table) = table else { return Some(Element::default()) };
        let mut element = Element::default();
        if matches!(at.mapper, Choice::Named(_)) || self.has_parts(table, 0)? {
            element.declared = Some(self.node(table, at)?);
        }
        for extension in if may_be_extended { self.types.extensions(table) } else { Vec::new() } {
            if self.has_parts(extension, 0)? {
                element.extensions.push((extension, self.node(extension, at)?));
            }
        }
        Some(element)
    }

    /// Whether the type has a descriptor or a declared mapper anywhere in it.
    fn has_parts(&self, table: &str, depth: u32) -> Option<bool> {
        const DEEPEST: u32 = 200;
        let mut found = self.mapper(table).is_some();
        for component in &self.types.get(table).filter(|_| depth < DEEPEST)?.components {
            found |= match component.kind {
                Kind::Structures { of, .. } => self.has_parts(of, depth + 1)?,
                Kind::Allocatable { .. } | Kind::Pointer { .. } => true,
            };
        }
        Some(found)
    }

    fn mapper(&self, table: &str) -> Option<Mapper<'m>> {
        self.types.declared_mapper(table, self.rules.procedure?)
    }

    fn node(&mut self, table: &'m str, at: Position<'_, 'm>) -> Option<usize> {
        let key = (table, at.skipped.to_vec(), at.unreached.to_vec(), at.is_behind_pointer, at.mapper);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        let (position, structure) = (self.nodes.len(), self.types.get(table)?);
        self.known.insert(key, position);
        self.nodes.push(Node::default());

        let mut node = Node { size: structure.size, ..Node::default() };
        let below = Position { skipped: &[], unreached: &[], mapper: Choice::Default, ..at };
        let mapper = match at.mapper {
            Choice::Default => self.mapper(table),
            Choice::Named(mapper) => Some(mapper),
            Choice::None => None,
        };
        if let Some(mapper) = mapper {
            node.declared = Some((mapper, self.elements_of_maps(mapper, below)?));
        }
        for component in structure.components.iter().filter(|_| node.declared.is_none()) {
            let (offset, field) = (component.offset, (table, component.offset));
            let is_skipped = at.skipped.contains(&offset);
            match component.kind {
                Kind::Structures { of, count } => {
                    let bytes = offset..offset + self.types.get(of)?.size;
                    let inside = at.skipped.iter().filter(|one| count == 1 && bytes.contains(one));
                    let skipped: Vec<_> = inside.map(|one| one - offset).collect();
                    let unreached = ranges_within(at.unreached, bytes, count);
                    let inner = Position { skipped: &skipped, unreached: &unreached, ..below };
                    let element = self.element(Some(of), false, inner)?;
                    node.inner.extend(element.declared.map(|inner| (offset, count, inner)));
                }
                Kind::Allocatable { form, .. } | Kind::Pointer { form, .. } if is_skipped => {
                    node.descriptors.push((offset, form, Step::Leave));
                }
                Kind::Allocatable { form, .. } if at.unreached.iter().any(|bytes| bytes.contains(&offset)) => {
                    node.descriptors.push((offset, form, Step::Refresh));
                }
                Kind::Allocatable { form, of } => {
                    node.descriptors.push((offset, form, Step::MapAllocatable(self.element(of, true, below)?)));
                }
                Kind::Pointer { form, of } => node.descriptors.push((offset, form, self.pointer(field, of, below)?)),
            }
        }
        self.nodes[position] = node;
        Some(position)
    }

    fn pointer(&mut self, field: Field<'m>, of: Option<&'m str>, at: Position<'_, 'm>) -> Option<Step<'m>> {
        let Some(followed) = &self.rules.followed else { return Some(Step::Leave) };
        let may_close_cycle = at.is_behind_pointer && of.is_some_and(|of| self.leads_to(of, field.0));
        if may_close_cycle || !followed.contains(&field) {
            return Some(Step::Refresh);
        }
        Some(Step::MapPointee(self.element(of, true, Position { is_behind_pointer: true, ..at })?))
    }

    /// Whether a structure of one type can be, hold or point to one of another.
    fn leads_to(&self, from: &'m str, to: &str) -> bool {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(table) = pending.pop() {
            if !seen.insert(table) {
                continue;
            }
            pending.extend(self.types.extensions(table));
            for component in self.types.get(table).into_iter().flat_map(|structure| &structure.components) {
                match component.kind {
                    Kind::Structures { of, .. } => pending.push(of),
                    Kind::Allocatable { of, .. } | Kind::Pointer { of, .. } => pending.extend(of),
                }
            }
        }
        seen.contains(to)
    }

    /// Where a mapper lists its own variable, that stands for the default mapping, less the listed components.
    fn elements_of_maps(
        &mut self,
        mapper: Mapper<'m>,
        at: Position<'_, 'm>,
    ) -> Option<Vec<(MapInfo<'m>, Element<'m>)>> {
        let variable = mapper.body()?.arguments().next()?;
        let offset = |info: &MapInfo<'m>| match self.program.strip(info.var_ptr()) {
            (base, Some(offset)) if base == variable && Entry::apart(*info).is_pointee() => Some(offset as u64),
            _ => None,
        };
        let listed: Vec<_> = mapper.maps().iter().filter_map(offset).collect();
        let mut elements = Vec::new();
        for info in mapper.maps().into_iter() {
            if Entry::apart(info).is_container()
                || !Entry::apart(info).is_derived()
                || declared::has_listed_parts(mapper, info)
            {
                continue;
            }
            let table = self.types.table_of(self.program, info.var_type())?;
            let is_own = info.var_ptr() == variable && info.var_type() == mapper.ty();
            let named = info.mapper_name().and_then(|name| Mapper::cast(self.program.symbols.get(name)?));
            let at = match named.filter(|&named| mappers::is_declared(named)) {
                _ if is_own => Position { skipped: &listed, mapper: Choice::None, ..at },
                named => Position { mapper: Choice::of(named), ..at },
            };
            elements.push((info, self.element(Some(table), false, at)?));
        }
        Some(elements)
    }
}

/// What `ranges` cover of each of `count` structures, the first of which has these `bytes`. Each counts from its own
/// start.
fn ranges_within(ranges: &[Range<u64>], bytes: Range<u64>, count: u64) -> Vec<Range<u64>> {
    let size = bytes.end - bytes.start;
    let covers_all = |range: &Range<u64>| range.start <= bytes.start && bytes.start + count * size <= range.end;
    let is_inside = |range: &Range<u64>| count == 1 && bytes.contains(&range.start);
    let own = |range: &Range<u64>| range.start.saturating_sub(bytes.start)..size.min(range.end - bytes.start);
    ranges.iter().filter(|range| covers_all(range) || is_inside(range)).map(own).collect()
}

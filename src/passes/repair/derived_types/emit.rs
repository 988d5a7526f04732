//! Writes a mapper: a table of the type's components, and a function that hands it to `runtime/helpers/mapper.c`.

use super::{
    declared,
    traversal::{Element, Node, Step, Traversal},
};
use crate::{
    fortran::descriptor::{Described, DescriptorKind},
    model::{entry::Entry, section::Section},
    program::Program,
    rewrite::{helpers::Helper, map_type},
};
use dialects::{
    ir::{Builder, Rewriter, Type, Value},
    llvm::Signature,
    omp::{self, MapInfo, Mapper},
};
use native::abi::{self, NONE};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// All that decides a mapper.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe<'m> {
    pub traversal: Traversal<'m>,
    pub structure: Type<'m>,
    pub size: u64,
    /// The bytes at the end of the entry's one structure that an update leaves out.
    pub padding: u64,
    pub site: Site,
    pub occasion: abi::mapper_occasion,
    /// That for the components of a dynamic type that the module does not know. None leaves them.
    pub foreign_occasion: Option<abi::mapper_occasion>,
    /// The bytes that one structure needs, if the entry had a mapper of the user's.
    pub room: Option<Range<u64>>,
}

/// The entry that names the mapper. The fields are those of `struct mapper`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub kind: abi::mapper_site,
    pub flags: i64,
    /// That of the descriptor which may give the structure another type than its declared one.
    pub form: Option<DescriptorKind>,
}

/// The words of a structure of `abi.h`.
macro_rules! words {
    ($ty:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut words = vec![0; size_of::<$ty>() / size_of::<i64>()];
        $(words[std::mem::offset_of!($ty, $field) / size_of::<i64>()] = $value as i64;)*
        words
    }};
}

const NODE_WORDS: usize = size_of::<abi::mapper_node>() / size_of::<i64>();
const FIRST_NODE: usize = size_of::<abi::mapper>() / size_of::<i64>();

/// Returns the name of the new mapper.
pub fn mapper<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, recipe: &Recipe<'m>) -> String {
    let name = program.symbols.fresh_name(&format!("offload_opt.{}", recipe.structure.structure_name().unwrap_or("")));
    let at_end = rewriter.at_module_end(program.module.location());
    program.symbols.insert(at_end.empty_mapper(&name, recipe.structure).op());

    let (words, symbols) = Table::write(program, rewriter, recipe, &name);
    let table = at_end.table_constant(&program.symbols.fresh_name(&format!("{name}.table")), &words);
    program.symbols.insert(table.op());

    let (pointer, word) = (rewriter.pointer_type(), rewriter.integer_type(64));
    let parameters = vec![pointer, pointer, pointer, word, word, pointer];
    let (body, arguments) = start_function(program, rewriter, &Mapper::function_name(&name), parameters);
    let list_type = rewriter.array_type(pointer, symbols.len());
    let list = body.alloca(list_type);
    for (symbol, position) in symbols.iter().zip(0..) {
        body.store(body.address_of(symbol), body.field_address(list, list_type, &[position]));
    }
    Helper::MapDerived.call(program, body, &[&[body.address_of(table.name()), list], &arguments[..]].concat());
    body.ret(None);
    name
}

fn start_function<'r, 'm>(
    program: &mut Program<'m>,
    rewriter: &'r Rewriter<'m>,
    name: &str,
    parameters: Vec<Type<'m>>,
) -> (Builder<'r, 'm>, Vec<Value<'m>>) {
    let (at, signature) = (program.module.location(), Signature { parameters, result: None });
    let function = rewriter.at_module_end(at).internal_function(name, &signature);
    program.symbols.insert(function.op());
    let entry = rewriter.append_block(function.body(), &signature.parameters, at);
    (rewriter.at_end(entry, at), entry.arguments().collect())
}

/// The mapper's own words come first, then those of the nodes, then the rest.
struct Table<'a, 'm> {
    program: &'a mut Program<'m>,
    rewriter: &'a Rewriter<'m>,
    nodes: &'a [Node<'m>],
    mapper: &'a str,
    rest: Vec<i64>,
    symbols: Vec<String>,
}

impl<'a, 'm> Table<'a, 'm> {
    fn write(
        program: &'a mut Program<'m>,
        rewriter: &'a Rewriter<'m>,
        recipe: &'a Recipe<'m>,
        mapper: &'a str,
    ) -> (Vec<i64>, Vec<String>) {
        let (Recipe { traversal, site, .. }, nodes) = (recipe, &recipe.traversal.nodes);
        let mut table = Self { program, rewriter, nodes, mapper, rest: Vec::new(), symbols: Vec::new() };
        let mut words = words!(abi::mapper {
            size: recipe.size,
            padding: recipe.padding,
            site: site.kind,
            occasion: recipe.occasion,
            flags: site.flags,
            rank: site.form.map_or(NONE, |form| form.rank as i64),
            element: table.element(&traversal.root),
            foreign_occasion: recipe.foreign_occasion.map_or(NONE, i64::from),
            room_start: recipe.room.as_ref().map_or(NONE, |room| room.start as i64),
            room_end: recipe.room.as_ref().map_or(NONE, |room| room.end as i64),
        });
        words.extend(nodes.iter().flat_map(|node| table.node(node)));
        ([words, table.rest].concat(), table.symbols)
    }

    fn add(&mut self, words: Vec<i64>) -> i64 {
        let position = FIRST_NODE + NODE_WORDS * self.nodes.len() + self.rest.len();
        self.rest.extend(words);
        position as i64
    }

    fn symbol(&mut self, name: &str) -> i64 {
        self.symbols.push(name.to_owned());
        self.symbols.len() as i64 - 1
    }

    fn element(&mut self, element: &Element) -> i64 {
        if element.nodes().next().is_none() {
            return NONE;
        }
        let position = |node| (FIRST_NODE + NODE_WORDS * node) as i64;
        let extension =
            |&(table, node)| words!(abi::mapper_extension { symbol: self.symbol(table), node: position(node) });
        let extensions = element.extensions.iter().flat_map(extension).collect();
        let words = words!(abi::mapper_element {
            node: element.declared.map_or(NONE, position),
            extensions: self.add(extensions),
            extension_count: element.extensions.len(),
        });
        self.add(words)
    }

    fn node(&mut self, node: &Node<'m>) -> Vec<i64> {
        let mut parts = Vec::new();
        for &(offset, count, inner) in &node.inner {
            let (size, element) = (self.nodes[inner].size, self.element(&Element::of(inner)));
            let part = words!(abi::mapper_part {
                kind: abi::PART_INNER,
                offset: offset,
                size: size,
                element: element,
                count: count
            });
            parts.push((offset, part));
        }
        for &(offset, form, ref step) in &node.descriptors {
            let (kind, element) = match step {
                Step::Leave => (abi::PART_LEFT, NONE),
                Step::Refresh => (abi::PART_REFRESHED, NONE),
                Step::MapAllocatable(element) => (abi::PART_ALLOCATABLE, self.element(element)),
                Step::MapPointee(element) => (abi::PART_POINTER, self.element(element)),
            };
            let part = words!(abi::mapper_part {
                kind: kind,
                offset: offset,
                size: form.size(),
                element: element,
                count: 1,
                rank: form.rank,
                names_type: form.names_type,
            });
            parts.push((offset, part));
        }
        parts.sort_by_key(|&(offset, _)| offset);
        words!(abi::mapper_node {
            size: node.size,
            symbol: node.declared.as_ref().map_or(NONE, |(mapper, elements)| self.user_mapper(*mapper, elements)),
            part_count: parts.len(),
            parts: self.add(parts.into_iter().flat_map(|(_, words)| words).collect()),
        })
    }

    /// Writes a `UserMapper`, which hands each of the user's maps to the walk.
    fn user_mapper(&mut self, mapper: Mapper<'m>, elements: &[(MapInfo<'m>, Element<'m>)]) -> i64 {
        let (rewriter, name) = (self.rewriter, self.program.symbols.fresh_name(&format!("{}.declared", self.mapper)));
        let parameters = vec![rewriter.pointer_type(), rewriter.pointer_type(), rewriter.integer_type(64)];
        let (body, arguments) = start_function(self.program, rewriter, &name, parameters);
        let &[walk, structure, flags] = &arguments[..] else { unreachable!("it takes three") };

        let code = mapper.body().expect("the traversal has read it");
        let (mut copies, mut maps): (FxHashMap<_, _>, _) =
            (code.arguments().map(|own| (own, structure)).collect(), Vec::new());
        for op in code.ops().filter(|&op| Some(op) != code.terminator()) {
            let copy = body.clone_op(op);
            op.operands().enumerate().for_each(|(index, operand)| rewriter.set_operand(copy, index, copies[&operand]));
            copies.extend(op.results().zip(copy.results()));
            maps.extend(omp::describes_map(op).then_some(copy));
        }
        for info in mapper.maps() {
            let element = elements.iter().find(|(own, _)| *own == info).map(|(_, element)| element);
            let has_mapper =
                element.and_then(|one| one.declared).is_some_and(|node| self.nodes[node].declared.is_some());
            let element = element.map_or(NONE, |element| self.element(element));
            let copy = MapInfo::defining(copies[&info.value()]).expect("it is a map's copy");
            let (section, descriptor) = Section::in_mapper(self.program, mapper, info, copy);
            let (entry, number) = (Entry::apart(info), |value| body.constant(64, value));
            let mut arguments = vec![walk, flags, number(map_type::of(info.flags()))];
            if !entry.is_pointee() && !entry.is_container() && !info.var_type().is_descriptor() && !has_mapper {
                let gap = |gap: Range<u64>| [number(gap.start as i64), number((gap.end - gap.start) as i64)];
                let gaps = declared::unlisted_bytes(self.program, mapper, info)
                    .map(|gaps| gaps.into_iter().map(gap).collect());
                for bytes in gaps.unwrap_or_else(|| vec![[section.start(body), section.size(body)]]) {
                    Helper::MapBytes.call(self.program, body, &[&arguments[..], &bytes, &[copy.address()]].concat());
                }
            }
            if descriptor.is_none() && element == NONE {
                continue;
            }
            arguments.push(number(element));
            arguments.extend([section.start(body), section.size(body), number(section.stride), copy.address()]);
            arguments.extend(descriptor.map(|size| number(size as i64)));
            let helper = if descriptor.is_some() { Helper::MapPointee } else { Helper::MapInPlace };
            helper.call(self.program, body, &arguments);
        }
        body.ret(None);
        maps.into_iter().rev().for_each(|map| rewriter.erase(map));
        self.symbol(&name)
    }
}

//! The components of derived types, as the tables say that flang emits for its runtime.
//!
//! An LLVM structure does not tell an allocatable from a pointer, or what either holds. The constant
//! `_QMgridEXdtXcell` does, for the type `_QMgridTcell`. A type is known here by that constant's name.

use super::descriptor::DescriptorKind;
use dialects::{
    ir::{Symbols, Type, Value},
    llvm::{Global, Instruction, constant_integer},
};

/// Positions in the table of a type, in that of a component, and in a bound.
const SIZE: i64 = 2;
const COMPONENTS: i64 = 6;
const HAS_PARENT: i64 = 10;
const GENRE: i64 = 1;
const CATEGORY: i64 = 2;
const RANK: i64 = 4;
const OFFSET: i64 = 6;
const DERIVED: i64 = 8;
const BOUNDS: i64 = 10;
const BOUND_VALUE: i64 = 2;
/// The position of the address in a descriptor.
const ADDRESS: i64 = 0;

const DERIVED_CATEGORY: i64 = 6;
const TABLE_MARK: &str = "EXdtX";

pub struct DerivedType<'m> {
    pub size: u64,
    /// The type that it extends, which is also its first component.
    pub parent: Option<&'m str>,
    /// In the order of their offsets. Plain data is left out.
    pub components: Vec<Component<'m>>,
}

#[derive(Clone, Copy)]
pub struct Component<'m> {
    pub offset: u64,
    pub kind: Kind<'m>,
}

#[derive(Clone, Copy)]
pub enum Kind<'m> {
    /// So many structures that lie in this one.
    Structures {
        of: &'m str,
        count: u64,
    },
    /// `of` is the declared type, if that is a derived one.
    Allocatable {
        form: DescriptorKind,
        of: Option<&'m str>,
    },
    Pointer {
        form: DescriptorKind,
        of: Option<&'m str>,
    },
}

/// The name of the table of the structure `ty`, whether the module has one or not.
pub fn table_name(ty: Type) -> Option<String> {
    let (scope, name) = ty.structure_name().filter(|name| name.starts_with("_Q"))?.rsplit_once('T')?;
    // Each kind parameter follows a K in the one name, and an X in the other.
    Some(format!("{scope}{TABLE_MARK}{}", name.replace("KN", "X-").replace('K', "X")))
}

pub fn is_table(symbol: &str) -> bool {
    symbol.starts_with("_Q") && symbol.contains(TABLE_MARK)
}

/// Whether a structure of the type has an allocatable component, at any depth.
pub fn holds_allocatables(symbols: &Symbols, table: &str) -> bool {
    holds(symbols, table, |kind| matches!(kind, Kind::Allocatable { .. }))
}

/// The same, for an allocatable of a derived type.
pub fn holds_allocated_derived(symbols: &Symbols, table: &str) -> bool {
    holds(symbols, table, |kind| {
        matches!(kind, Kind::Allocatable { form: DescriptorKind { names_type: true, .. }, .. })
    })
}

/// Whether flang gives a private structure components of its original's shapes. It does not look into arrays of
/// structures, where its runtime would go wrong.
pub fn is_cloned(symbols: &Symbols, table: &str) -> bool {
    let mut components = DerivedType::read(symbols, table).into_iter().flat_map(|structure| structure.components);
    components.any(|component| match component.kind {
        Kind::Structures { of, count } => count == 1 && is_cloned(symbols, of),
        kind => matches!(kind, Kind::Allocatable { .. }),
    })
}

fn holds(symbols: &Symbols, table: &str, is_wanted: fn(Kind) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![table], vec![table]);
    while let Some(table) = pending.pop() {
        for component in DerivedType::read(symbols, table).into_iter().flat_map(|structure| structure.components) {
            match component.kind {
                kind if is_wanted(kind) => return true,
                Kind::Structures { of, .. } if !seen.contains(&of) => {
                    seen.push(of);
                    pending.push(of);
                }
                _ => {}
            }
        }
    }
    false
}

impl<'m> DerivedType<'m> {
    /// None if the module lacks the table, or that says what we do not understand.
    pub fn read(symbols: &Symbols<'m>, name: &str) -> Option<Self> {
        let table = constant(symbols, name)?;
        let mut components = Vec::new();
        if let Some(list) = symbol_at(table, &[COMPONENTS, ADDRESS]) {
            let list = constant(symbols, list)?;
            for index in 0..list.ty().as_array()?.0 as i64 {
                let entry = part(list, &[index])?;
                let offset = number(entry, &[OFFSET])?;
                let is_plain = number(entry, &[GENRE])? == 1 && symbol_at(entry, &[DERIVED, ADDRESS]).is_none();
                if !is_plain {
                    components.push(Component { offset, kind: kind(symbols, entry)? });
                }
            }
        }
        let parent = match components.first() {
            Some(Component { kind: Kind::Structures { of, .. }, .. }) if number(table, &[HAS_PARENT])? != 0 => {
                Some(*of)
            }
            _ => None,
        };
        components.sort_by_key(|component| component.offset);
        Some(Self { size: number(table, &[SIZE])?, parent, components })
    }
}

fn kind<'m>(symbols: &Symbols<'m>, entry: Value<'m>) -> Option<Kind<'m>> {
    let (rank, of) = (number(entry, &[RANK])?, symbol_at(entry, &[DERIVED, ADDRESS]));
    let form = DescriptorKind { rank, names_type: number(entry, &[CATEGORY])? == DERIVED_CATEGORY as u64 };
    match number(entry, &[GENRE])? {
        1 => Some(Kind::Structures { of: of?, count: element_count(symbols, entry, rank)? }),
        2 => Some(Kind::Pointer { form, of }),
        3 => Some(Kind::Allocatable { form, of }),
        _ => None,
    }
}

fn element_count<'m>(symbols: &Symbols<'m>, entry: Value<'m>, rank: u64) -> Option<u64> {
    let mut count = 1_u64;
    for dimension in 0..rank as i64 {
        let bounds = constant(symbols, symbol_at(entry, &[BOUNDS, ADDRESS])?)?;
        let bound = |end| constant_integer(part(bounds, &[dimension, end, BOUND_VALUE])?);
        let extent = bound(1)?.checked_sub(bound(0)?)?.saturating_add(1).max(0);
        count = count.checked_mul(extent as u64)?;
    }
    Some(count)
}

fn constant<'m>(symbols: &Symbols<'m>, name: &str) -> Option<Value<'m>> {
    Global::cast(symbols.get(name)?)?.initial_value()
}

fn number(aggregate: Value, path: &[i64]) -> Option<u64> {
    constant_integer(part(aggregate, path)?)?.try_into().ok()
}

fn symbol_at<'m>(aggregate: Value<'m>, path: &[i64]) -> Option<&'m str> {
    match Instruction::defining(part(aggregate, path)?) {
        Instruction::AddressOf(symbol) => Some(symbol),
        _ => None,
    }
}

/// What a chain of insertions and extractions leaves at `path`.
fn part<'m>(aggregate: Value<'m>, path: &[i64]) -> Option<Value<'m>> {
    let (mut value, mut path) = (aggregate, path.to_vec());
    loop {
        let op = value.definition()?;
        if let Some(position) = op.extracted_position() {
            (value, path) = (op.operand(0), [position, path].concat());
        } else if path.is_empty() {
            return Some(value);
        } else {
            let (rest, inserted, position) = op.as_insertion()?;
            match path.strip_prefix(&position[..]) {
                Some(inner) => (value, path) = (inserted, inner.to_vec()),
                None => value = rest,
            }
        }
    }
}

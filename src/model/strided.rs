//! Where the elements of a map lie in memory.

use super::{entry::descriptor_of_data, section::base_of};
use crate::{
    fortran::{built::BuiltDescriptor, descriptor::Descriptor, dummy::Dummy, early, names::is_temporary},
    program::Program,
};
use dialects::{
    ir::{Builder, Value},
    llvm::{Alloca, Instruction, constant_integer},
    omp::{Bounds, MapInfo},
};

/// What `omp-repair-strings` leaves on a map whose first dimension it has made the characters.
pub const MEASURED: &str = "offload_opt.whole_strings";

#[derive(Clone)]
pub struct Strided<'m> {
    info: MapInfo<'m>,
    /// The bytes of an element, or for strings, of a character.
    pub unit: i64,
    /// The first varies fastest. The characters of strings are a dimension, before the others.
    pub dimensions: Vec<Dimension<'m>>,
    /// Whether the array that it is cut from surely has no gaps.
    pub is_of_dense_array: bool,
}

#[derive(Clone, Copy)]
pub struct Dimension<'m> {
    pub bounds: Bounds<'m>,
    stride: Stride<'m>,
}

#[derive(Clone, Copy)]
enum Stride<'m> {
    Fixed(i64),
    Given(Value<'m>),
    /// The length of a string, times this.
    Strings(Value<'m>, i64),
    Described(Descriptor<'m>, usize),
}

impl<'m> Strided<'m> {
    /// None if nothing tells the strides.
    pub fn of(program: &Program<'m>, info: MapInfo<'m>) -> Option<Self> {
        let unit = program.layout.size(info.var_type().innermost()).filter(|&size| size > 0)? as i64;
        let (bounds, descriptor) = (info.bounds(), descriptor_of_data(info));
        let is_wide = |value: Option<Value>| value.is_some_and(|value| value.ty().integer_width() == Some(64));
        if !bounds.iter().all(|bounds| is_wide(bounds.lower()) && is_wide(bounds.upper())) {
            return None;
        }
        let described = descriptor.and_then(|descriptor| described_strides(descriptor, unit, bounds.len()));
        let strides = described.or_else(|| typed_strides(program, info)).or_else(|| given_strides(unit, &bounds));
        let strides = strides.or_else(|| string_strides(program, info, unit))?;
        let dimensions = bounds.into_iter().zip(strides).map(|(bounds, stride)| Dimension { bounds, stride }).collect();
        let is_of_dense_array = descriptor.is_none_or(|one| one.rank() == 0 || is_allocatable(program, one.address));
        Some(Self { info, unit, dimensions, is_of_dense_array })
    }

    /// The address of the first element of the array.
    pub fn base(&self, builder: Builder<'_, 'm>) -> Value<'m> {
        base_of(builder, self.info)
    }

    /// How many bytes after the [base](Self::base) the first element of the section lies.
    pub fn offset(&self, builder: Builder<'_, 'm>) -> Value<'m> {
        let mut offset = builder.constant(64, 0);
        for dimension in &self.dimensions {
            offset = builder.sum(offset, builder.multiply(dimension.lower(), dimension.stride(builder)));
        }
        offset
    }
}

impl<'m> Dimension<'m> {
    pub fn lower(self) -> Value<'m> {
        self.bounds.lower().expect("the section has both ends")
    }

    pub fn upper(self) -> Value<'m> {
        self.bounds.upper().expect("the section has both ends")
    }

    /// The number of elements, which is never negative.
    pub fn count(self, builder: Builder<'_, 'm>) -> Value<'m> {
        let count = builder.sum(builder.subtract(self.upper(), self.lower()), builder.constant(64, 1));
        builder.select(builder.less_than(self.upper(), self.lower()), builder.constant(64, 0), count)
    }

    /// In bytes.
    pub fn stride(self, builder: Builder<'_, 'm>) -> Value<'m> {
        match self.stride {
            Stride::Fixed(bytes) => builder.constant(64, bytes),
            Stride::Given(bytes) => builder.resize(bytes, 64),
            Stride::Strings(length, times) => builder.multiply(builder.resize(length, 64), builder.constant(64, times)),
            Stride::Described(descriptor, dimension) => descriptor.at(builder).stride(dimension),
        }
    }
}

fn described_strides(descriptor: Descriptor, unit: i64, count: usize) -> Option<Vec<Stride>> {
    let characters = match count.checked_sub(descriptor.rank())? {
        0 => None,
        1 => Some(Stride::Fixed(unit)),
        _ => return None,
    };
    let described = (0..descriptor.rank()).map(|dimension| Stride::Described(descriptor, dimension));
    Some(characters.into_iter().chain(described).collect())
}

fn typed_strides<'m>(program: &Program<'m>, info: MapInfo<'m>) -> Option<Vec<Stride<'m>>> {
    // The map of an array of strings has the type of one character.
    let declared = match Instruction::defining(info.var_ptr()) {
        _ if info.var_type().as_array().is_some() || info.var_ptr_ptr().is_some() => None,
        Instruction::Alloca(alloca) => alloca.single_type(),
        Instruction::AddressOf(symbol) => program.global(symbol).map(|global| global.ty()),
        Instruction::Gep(gep) => gep.constant_prefix(&program.layout).map(|(_, ty)| ty),
        _ => None,
    };
    let declared = declared.filter(|ty| ty.innermost() == info.var_type());
    let (mut strides, mut ty) = (Vec::new(), declared.unwrap_or(info.var_type()));
    while let Some((_, element)) = ty.as_array() {
        strides.insert(0, Stride::Fixed(program.layout.size(element)? as i64));
        ty = element;
    }
    (strides.len() == info.bounds().len()).then_some(strides)
}

/// An array with no descriptor has no gaps, so its first stride is known.
fn given_strides<'m>(unit: i64, bounds: &[Bounds<'m>]) -> Option<Vec<Stride<'m>>> {
    let later = bounds.iter().skip(1).map(|bounds| bounds.byte_stride().map(Stride::Given));
    [Some(Stride::Fixed(unit))].into_iter().chain(later).collect()
}

/// Those of a dummy array of strings of constant shape, whose characters are the first dimension by now.
///
/// flang gives a scalar subscript the extent 1, which our hook puts right. Without that, another map may tell.
fn string_strides<'m>(program: &Program<'m>, info: MapInfo<'m>, unit: i64) -> Option<Vec<Stride<'m>>> {
    let bounds = info.bounds();
    let is_bare = info.var_type().integer_width().is_some() && descriptor_of_data(info).is_none();
    let length = bounds.first()?.extent().filter(|_| is_bare && info.op().is_marked(MEASURED))?;
    let maps: Vec<_> = info.var_ptr().uses().into_iter().filter_map(|one| MapInfo::cast(one.op)).collect();
    let (mut strides, mut times) = (vec![Stride::Fixed(unit), Stride::Strings(length, unit)], unit);
    for dimension in 1..bounds.len() - 1 {
        let extent = |map: &MapInfo<'m>| {
            let position = dimension - usize::from(!map.op().is_marked(MEASURED));
            constant_integer(map.bounds().get(position)?.extent()?)
        };
        let longest = extent(&info).and(maps.iter().filter_map(extent).max())?;
        times *= Some(longest).filter(|&extent| extent > 1 || early::character_widths(program.module).is_some())?;
        strides.push(Stride::Strings(length, times));
    }
    Some(strides)
}

/// Whether the descriptor at `address` is surely that of an allocatable variable.
fn is_allocatable<'m>(program: &Program<'m>, address: Value<'m>) -> bool {
    let builds_one = |value| BuiltDescriptor::of(value).is_some_and(BuiltDescriptor::is_allocatable);
    if let Instruction::AddressOf(symbol) = Instruction::defining(address) {
        return program.global(symbol).and_then(|global| global.initial_value()).is_some_and(builds_one);
    }
    // flang maps an assumed-shape dummy through a copy, and a pointer dummy has other names.
    if let Some(dummy) = Dummy::of(address) {
        return dummy.is_noalias();
    }
    let is_given_one = |slot: Value<'m>| {
        let stores_one = |op| matches!(Instruction::of(op), Instruction::Store { value, .. } if builds_one(value));
        slot.uses().iter().any(|one| stores_one(one.op))
    };
    let copies_one =
        |op| matches!(Instruction::of(op), Instruction::Copy { to, from, .. } if to == address && is_given_one(from));
    let is_variable = Alloca::defining(address).is_some() && !is_temporary(address);
    is_variable && address.uses().iter().any(|one| copies_one(one.op))
}

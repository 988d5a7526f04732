//! The descriptor, through which Fortran reaches an allocatable, a pointer or an assumed-shape array.
//!
//! Its fields are the address of the data, the length of an element, five small codes, then for each
//! dimension a lower bound, an extent and a stride in bytes. That of a structure goes on to name the type.

use dialects::{
    ir::{Builder, Type, Value},
    llvm::{Instruction, Layout},
};
use native::abi;

pub const ADDRESS: i32 = 0;
pub const ELEMENT_LENGTH: i32 = 1;
const VERSION: i32 = 2;
const RANK: i32 = 3;
pub const TYPE_CODE: i32 = 4;
pub const ATTRIBUTE: i32 = 5;
const DIMENSIONS: i32 = 7;
const EXTENT: i32 = 1;
const STRIDE: i32 = 2;
/// The widths of the fields between the address and the dimensions.
const HEADER_WIDTHS: [u32; 6] = [64, 32, 8, 8, 8, 8];

/// Recognises the types in which flang passes an address together with a shape.
pub trait Described: Copy {
    fn is_descriptor(self) -> bool;
    /// Whether this is a descriptor that names a derived type.
    fn is_descriptor_of_derived(self) -> bool;
    /// The number of dimensions of a descriptor.
    fn rank(self) -> u64;
    /// Whether this is how flang passes a string whose length is known only at run time.
    fn is_address_and_length(self) -> bool;
}

impl Described for Type<'_> {
    fn is_descriptor(self) -> bool {
        let Some(fields) = self.fields() else { return false };
        fields.len() > HEADER_WIDTHS.len()
            && fields[0].is_pointer()
            && fields[1..].iter().zip(HEADER_WIDTHS).all(|(field, width)| field.integer_width() == Some(width))
    }

    fn is_descriptor_of_derived(self) -> bool {
        self.is_descriptor() && self.fields().is_some_and(|fields| fields[1..].iter().any(|field| field.is_pointer()))
    }

    fn rank(self) -> u64 {
        let dimensions = self.fields().and_then(|fields| fields.get(DIMENSIONS as usize)?.as_array());
        dimensions.filter(|(_, triple)| triple.as_array().is_some()).map_or(0, |(rank, _)| rank)
    }

    fn is_address_and_length(self) -> bool {
        let Some(&[address, length]) = self.fields().as_deref() else { return false };
        !self.is_named_structure() && address.is_default_pointer() && length.integer_width().is_some()
    }
}

/// A descriptor in memory.
#[derive(Clone, Copy, PartialEq)]
pub struct Descriptor<'m> {
    pub address: Value<'m>,
    pub ty: Type<'m>,
}

impl<'m> Descriptor<'m> {
    /// The descriptor whose field at `address` has the address of the data.
    pub fn with_data_at(address: Value<'m>) -> Option<Self> {
        Self::with_field(address, ADDRESS)
    }

    /// Whether `value` is the length of an element, as read from some descriptor.
    pub fn is_element_length(value: Value<'m>) -> bool {
        let Instruction::Load { address } = Instruction::defining(value) else { return false };
        Self::with_field(address, ELEMENT_LENGTH).is_some()
    }

    /// The descriptor from which `value` was read as one of its bounds.
    pub fn with_bound(value: Value<'m>) -> Option<Self> {
        let Instruction::Load { address } = Instruction::defining(value) else { return None };
        let Instruction::Gep(gep) = Instruction::defining(address) else { return None };
        let is_bound = gep.element_type().is_descriptor() && gep.indices().get(1) == Some(&Some(DIMENSIONS.into()));
        is_bound.then(|| Self { address: gep.base(), ty: gep.element_type() })
    }

    /// Whether `value` is what [`clear`](DescriptorCode::clear) stores.
    pub fn is_blank_value(value: Value<'m>) -> bool {
        value.definition().is_some_and(|op| op.is_zeroed()) && value.ty().is_descriptor()
    }

    fn with_field(address: Value<'m>, field: i32) -> Option<Self> {
        let Instruction::Gep(gep) = Instruction::defining(address) else { return None };
        let is_field = gep.element_type().is_descriptor() && gep.indices() == [Some(0), Some(field.into())];
        is_field.then(|| Self { address: gep.base(), ty: gep.element_type() })
    }

    pub fn rank(self) -> usize {
        self.ty.rank() as usize
    }

    pub fn at<'r>(self, builder: Builder<'r, 'm>) -> DescriptorCode<'r, 'm> {
        DescriptorCode { builder, address: self.address, ty: self.ty }
    }
}

/// What a descriptor says of the type of its elements.
#[derive(Clone, Copy)]
pub struct Elements {
    pub type_code: i64,
    /// In bytes. It is 0 if only the run can tell.
    pub length: i64,
}

/// Builds code that reads or changes the descriptor of type `ty` at `address`.
#[derive(Clone, Copy)]
pub struct DescriptorCode<'r, 'm> {
    pub builder: Builder<'r, 'm>,
    pub address: Value<'m>,
    pub ty: Type<'m>,
}

/// Bytes, counted from the first element of an array.
pub struct Span<'m> {
    pub start: Value<'m>,
    pub end: Value<'m>,
}

impl<'m> DescriptorCode<'_, 'm> {
    /// The address of the first element. Null if there is none to point to.
    pub fn data(self) -> Value<'m> {
        self.builder.load(self.builder.rewriter().pointer_type(), self.field(&[ADDRESS]))
    }

    /// Where that address is stored.
    pub fn data_field(self) -> Value<'m> {
        self.field(&[ADDRESS])
    }

    /// The table of the dynamic type. The descriptor must name one.
    pub fn type_table(self) -> Value<'m> {
        let field = DIMENSIONS + i32::from(self.ty.rank() > 0);
        self.builder.load(self.builder.rewriter().pointer_type(), self.field(&[field]))
    }

    pub fn set_data(self, data: Value<'m>) {
        self.builder.store(data, self.field(&[ADDRESS]));
    }

    pub fn element_length(self) -> Value<'m> {
        self.word(&[ELEMENT_LENGTH])
    }

    pub fn extent(self, dimension: usize) -> Value<'m> {
        self.word(&[DIMENSIONS, dimension as i32, EXTENT])
    }

    /// In bytes.
    pub fn stride(self, dimension: usize) -> Value<'m> {
        self.word(&[DIMENSIONS, dimension as i32, STRIDE])
    }

    /// Makes it blank: no data, no elements, and a version that flang never writes.
    pub fn clear(self) {
        self.builder.store(self.builder.zeroed(self.ty), self.address);
    }

    /// Makes a blank one describe an empty array of such elements. It still counts as blank.
    pub fn set_elements(self, elements: Elements) {
        let fields = [
            (ELEMENT_LENGTH, 64, elements.length),
            (RANK, 8, self.ty.rank() as i64),
            (TYPE_CODE, 8, elements.type_code),
        ];
        for (field, width, value) in fields {
            self.builder.store(self.builder.constant(width, value), self.field(&[field]));
        }
    }

    /// Whether flang has not filled it since it was [cleared](Self::clear).
    pub fn is_blank(self) -> Value<'m> {
        let builder = self.builder;
        builder
            .equal(builder.load(builder.rewriter().integer_type(32), self.field(&[VERSION])), builder.constant(32, 0))
    }

    /// The bytes of all elements.
    pub fn size(self) -> Value<'m> {
        let mut size = self.element_length();
        for dimension in self.dimensions() {
            size = self.builder.multiply(size, self.word(&[DIMENSIONS, dimension, EXTENT]));
        }
        size
    }

    /// The size, or 0 if the array is not allocated, when its extents mean nothing.
    pub fn allocated_size(self) -> Value<'m> {
        let builder = self.builder;
        builder.select(builder.is_null(self.data()), builder.constant(64, 0), self.size())
    }

    /// From the lowest byte of any element to the highest. The array must not be empty.
    pub fn span(self) -> Span<'m> {
        let builder = self.builder;
        let [zero, one] = [0, 1].map(|value| builder.constant(64, value));
        let mut span = Span { start: zero, end: self.element_length() };
        for dimension in self.dimensions() {
            let steps = builder.subtract(self.word(&[DIMENSIONS, dimension, EXTENT]), one);
            let reach = builder.multiply(steps, self.word(&[DIMENSIONS, dimension, STRIDE]));
            let is_backwards = builder.less_than(reach, zero);
            span.start = builder.sum(span.start, builder.select(is_backwards, reach, zero));
            span.end = builder.sum(span.end, builder.select(is_backwards, zero, reach));
        }
        span
    }

    /// Sets the strides to those of an array without gaps.
    pub fn make_contiguous(self) {
        let mut stride = self.element_length();
        for dimension in self.dimensions() {
            self.builder.store(stride, self.field(&[DIMENSIONS, dimension, STRIDE]));
            stride = self.builder.multiply(stride, self.word(&[DIMENSIONS, dimension, EXTENT]));
        }
    }

    fn dimensions(self) -> std::ops::Range<i32> {
        0..self.ty.rank() as i32
    }

    fn field(self, path: &[i32]) -> Value<'m> {
        self.builder.field_address(self.address, self.ty, path)
    }

    fn word(self, path: &[i32]) -> Value<'m> {
        self.builder.load(self.builder.rewriter().integer_type(64), self.field(path))
    }
}

/// Builds a descriptor of the one structure at `address` in the current frame. `table` is that of its type.
pub fn describe_structure<'m>(
    builder: Builder<'_, 'm>,
    layout: &Layout<'m>,
    address: Value<'m>,
    size: u64,
    table: Value<'m>,
) -> Value<'m> {
    const OWN_VERSION: i64 = 20_240_719;
    const DERIVED_TYPE: i64 = 42 << 40;
    const NAMES_TYPE: i64 = 1 << 56;
    let number = |value| builder.constant(64, value);
    let words = [address, number(size as i64), number(OWN_VERSION | DERIVED_TYPE | NAMES_TYPE), table, number(0)];
    let rewriter = builder.rewriter();
    let descriptor = builder.local(layout, rewriter.array_type(rewriter.integer_type(64), words.len()));
    for (position, word) in words.into_iter().enumerate() {
        builder.store(word, builder.offset(descriptor, number(8 * position as i64)));
    }
    descriptor
}

/// A descriptor whose LLVM type is not at hand, on a host with 64-bit addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DescriptorKind {
    pub rank: u64,
    /// Whether it goes on to name a derived type.
    pub names_type: bool,
}

impl DescriptorKind {
    pub fn of(ty: Type) -> Self {
        Self { rank: ty.rank(), names_type: ty.is_descriptor_of_derived() }
    }

    /// After the dimensions come the address of the type's table, and a length.
    pub fn size(self) -> u64 {
        let dimensions = self.rank * size_of::<abi::dimension>() as u64;
        size_of::<abi::descriptor>() as u64 + dimensions + if self.names_type { 16 } else { 0 }
    }
}

//! The descriptor, through which Fortran reaches an allocatable, a pointer or an assumed-shape array.
//!
//! Its fields are the address of the data, the length of an element, five small codes, then for each
//! dimension a lower bound, an extent and a stride in bytes. That of a record goes on to name the type.

use dialects::ir::{Builder, Type, Value};

const ELEMENT_LENGTH: i32 = 1;
const DIMENSIONS: i32 = 7;
const EXTENT: i32 = 1;
/// The widths of the fields between the address and the dimensions.
const HEADER_WIDTHS: [u32; 6] = [64, 32, 8, 8, 8, 8];

/// Recognises the types in which flang passes an address together with a shape.
pub trait Described: Copy {
    fn is_descriptor(self) -> bool;
    /// Whether this is a descriptor that names a derived type.
    fn is_descriptor_of_record(self) -> bool;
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

    fn is_descriptor_of_record(self) -> bool {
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

/// Computes the number of bytes that the descriptor of type `ty` at `descriptor` describes.
pub fn described_size<'m>(builder: Builder<'_, 'm>, descriptor: Value<'m>, ty: Type<'m>) -> Value<'m> {
    let word = builder.rewriter().integer_type(64);
    let field = |path: &[i32]| builder.load(word, builder.field_address(descriptor, ty, path));
    let mut size = field(&[ELEMENT_LENGTH]);
    for dimension in 0..ty.rank() as i32 {
        size = builder.multiply(size, field(&[DIMENSIONS, dimension, EXTENT]));
    }
    size
}

//! A descriptor in memory, and the code that reads it.

use super::{built::Elements, descriptor::Described};
use dialects::{
    ir::{Builder, Type, Value},
    llvm::Instruction,
    omp::MapInfo,
};

const DATA: i32 = 0;
const ELEMENT_LENGTH: i32 = 1;
const VERSION: i32 = 2;
const RANK: i32 = 3;
const TYPE_CODE: i32 = 4;
const DIMENSIONS: i32 = 7;
const EXTENT: i32 = 1;
const STRIDE: i32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub struct StoredDescriptor<'m> {
    pub address: Value<'m>,
    pub ty: Type<'m>,
}

impl<'m> StoredDescriptor<'m> {
    /// The descriptor that a map is of.
    pub fn mapped_by(info: MapInfo<'m>) -> Option<Self> {
        let is_own = info.var_ptr_ptr().is_none() && info.var_type().is_descriptor();
        is_own.then(|| Self { address: info.var_ptr(), ty: info.var_type() })
    }

    /// The descriptor whose data a map is of. A data directive maps an assumed-shape dummy by an
    /// address that it has loaded beforehand.
    pub fn of_data(info: MapInfo<'m>) -> Option<Self> {
        let field = match (info.var_ptr_ptr(), Instruction::defining(info.var_ptr())) {
            (Some(field), _) | (None, Instruction::Load { address: field }) => field,
            _ => return None,
        };
        Self::with_field(field, DATA)
    }

    /// Whether `value` is the length of an element, as read from some descriptor.
    pub fn is_element_length(value: Value<'m>) -> bool {
        let Instruction::Load { address } = Instruction::defining(value) else { return false };
        Self::with_field(address, ELEMENT_LENGTH).is_some()
    }

    fn with_field(address: Value<'m>, field: i32) -> Option<Self> {
        let Instruction::Gep(gep) = Instruction::defining(address) else { return None };
        let is_field = gep.element_type().is_descriptor() && gep.indices() == [Some(0), Some(field.into())];
        is_field.then(|| Self { address: gep.base(), ty: gep.element_type() })
    }

    pub fn rank(self) -> usize {
        self.ty.rank() as usize
    }

    pub fn data(self, builder: Builder<'_, 'm>) -> Value<'m> {
        builder.load(builder.rewriter().pointer_type(), builder.field_address(self.address, self.ty, &[DATA]))
    }

    pub fn set_data(self, builder: Builder<'_, 'm>, data: Value<'m>) {
        builder.store(data, builder.field_address(self.address, self.ty, &[DATA]));
    }

    /// In bytes.
    pub fn element_length(self, builder: Builder<'_, 'm>) -> Value<'m> {
        self.word(builder, &[ELEMENT_LENGTH])
    }

    pub fn extent(self, builder: Builder<'_, 'm>, dimension: usize) -> Value<'m> {
        self.word(builder, &[DIMENSIONS, dimension as i32, EXTENT])
    }

    /// In bytes.
    pub fn stride(self, builder: Builder<'_, 'm>, dimension: usize) -> Value<'m> {
        self.word(builder, &[DIMENSIONS, dimension as i32, STRIDE])
    }

    /// Makes it blank: no data, no elements, and a version that flang never writes.
    pub fn clear(self, builder: Builder<'_, 'm>) {
        builder.store(builder.zeroed(self.ty), self.address);
    }

    /// Makes a blank one describe an empty array of such elements. It still counts as blank.
    pub fn set_elements(self, builder: Builder<'_, 'm>, elements: Elements) {
        let fields =
            [(ELEMENT_LENGTH, 64, elements.length), (RANK, 8, self.rank() as i64), (TYPE_CODE, 8, elements.type_code)];
        for (field, width, value) in fields {
            builder.store(builder.constant(width, value), builder.field_address(self.address, self.ty, &[field]));
        }
    }

    /// Whether `value` is what [`clear`](Self::clear) stores.
    pub fn is_blank_value(value: Value<'m>) -> bool {
        value.definition().is_some_and(|op| op.is_zeroed()) && value.ty().is_descriptor()
    }

    /// Whether flang has not filled it since it was [cleared](Self::clear).
    pub fn is_blank(self, builder: Builder<'_, 'm>) -> Value<'m> {
        let field = builder.field_address(self.address, self.ty, &[VERSION]);
        builder.equal(builder.load(builder.rewriter().integer_type(32), field), builder.constant(32, 0))
    }

    fn word(self, builder: Builder<'_, 'm>, path: &[i32]) -> Value<'m> {
        builder.load(builder.rewriter().integer_type(64), builder.field_address(self.address, self.ty, path))
    }
}

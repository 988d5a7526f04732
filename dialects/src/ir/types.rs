//! Makes types and attributes, which needs no right to edit.

use super::{Attribute, Op, Type};
use crate::gaps;
use melior::{
    Context, ContextRef,
    ir::{
        self,
        attribute::{
            ArrayAttribute, DenseI32ArrayAttribute, DenseI64ArrayAttribute, FlatSymbolRefAttribute, IntegerAttribute,
            StringAttribute, TypeAttribute,
        },
        operation::OperationLike,
        r#type::IntegerType,
    },
};

/// The maker of types and attributes for one module.
#[derive(Clone, Copy)]
pub struct Types<'m>(ContextRef<'m>);

impl<'m> Types<'m> {
    pub fn of(module: Op<'m>) -> Self {
        Self(OperationLike::context(&module.0))
    }

    /// For melior's constructors. It must not be kept.
    pub(crate) fn context(&self) -> &'m Context {
        gaps::borrow_context(&self.0)
    }

    pub fn integer_type(&self, width: u32) -> Type<'m> {
        Type(IntegerType::new(self.context(), width).into())
    }

    /// For what [`spelling`](crate::schema::spelling) lists.
    pub(crate) fn parse_attribute(&self, text: &str) -> Attribute<'m> {
        // MLIR's lexer reads the byte after the text.
        let terminated = format!("{text}\0");
        Attribute(ir::Attribute::parse(self.context(), &terminated[..text.len()]).expect("the schema is checked"))
    }

    pub(crate) fn unit(&self) -> Attribute<'m> {
        Attribute(ir::Attribute::unit(self.context()))
    }

    pub(crate) fn integer(&self, ty: Type<'m>, value: i64) -> Attribute<'m> {
        assert!(ty.integer_width().is_some());
        Attribute(IntegerAttribute::new(ty.0, value).into())
    }

    pub(crate) fn string(&self, text: &str) -> Attribute<'m> {
        Attribute(StringAttribute::new(self.context(), text).into())
    }

    pub(crate) fn symbol(&self, name: &str) -> Attribute<'m> {
        Attribute(FlatSymbolRefAttribute::new(self.context(), name).into())
    }

    pub(crate) fn type_attribute(&self, ty: Type<'m>) -> Attribute<'m> {
        Attribute(TypeAttribute::new(ty.0).into())
    }

    pub(crate) fn array(&self, elements: impl IntoIterator<Item = Attribute<'m>>) -> Attribute<'m> {
        let elements: Vec<_> = elements.into_iter().map(|element| element.0).collect();
        Attribute(ArrayAttribute::new(self.context(), &elements).into())
    }

    pub(crate) fn dictionary<'a>(&self, entries: impl IntoIterator<Item = (&'a str, Attribute<'m>)>) -> Attribute<'m> {
        let named = |(name, value): (_, Attribute<'m>)| (ir::Identifier::new(self.context(), name), value.0);
        let entries: Vec<_> = entries.into_iter().map(named).collect();
        Attribute(ir::attribute::DictionaryAttribute::new(self.context(), &entries).into())
    }

    pub(crate) fn i32_array(&self, values: &[i32]) -> Attribute<'m> {
        Attribute(DenseI32ArrayAttribute::new(self.context(), values).into())
    }

    pub(crate) fn i64_array(&self, values: &[i64]) -> Attribute<'m> {
        Attribute(DenseI64ArrayAttribute::new(self.context(), values).into())
    }
}

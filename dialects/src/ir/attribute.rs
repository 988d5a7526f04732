//! Attributes and types, which their context interns.

use super::{Attribute, Type};
use crate::gaps;
use melior::ir::{
    self, AttributeLike, TypeLike,
    attribute::{
        ArrayAttribute, DenseI32ArrayAttribute, DenseI64ArrayAttribute, DictionaryAttribute, IntegerAttribute,
        TypeAttribute,
    },
    r#type::IntegerType,
};
use std::fmt;

impl<'m> Attribute<'m> {
    /// The text of a string, or the name in a flat symbol reference, if it is UTF-8.
    pub fn as_str(self) -> Option<&'m str> {
        let bytes = match self.cast(AttributeLike::is_string) {
            Some(string) => gaps::string_bytes(string),
            None => gaps::symbol_bytes(self.cast(AttributeLike::is_flat_symbol_ref)?),
        };
        std::str::from_utf8(bytes).ok()
    }

    /// The value of a signless integer or index of at most 64 bits.
    pub fn as_integer(self) -> Option<i64> {
        let integer: IntegerAttribute = self.cast(AttributeLike::is_integer)?;
        let ty = Type(integer.r#type());
        let fits = ty.0.is_index() || ty.integer_width().is_some_and(|width| width <= 64);
        fits.then(|| integer.value())
    }

    pub(crate) fn is_true(self) -> bool {
        self.as_integer().is_some_and(|value| value != 0)
    }

    pub(crate) fn as_type(self) -> Option<Type<'m>> {
        Some(Type(self.cast::<TypeAttribute>(AttributeLike::is_type)?.value()))
    }

    /// The elements of an array; none for any other attribute.
    pub(crate) fn elements(self) -> impl Iterator<Item = Self> {
        let array: Option<ArrayAttribute> = self.cast(AttributeLike::is_array);
        let count = array.map_or(0, |array| array.len());
        (0..count)
            .map(move |index| Self(array.and_then(|array| array.element(index).ok()).expect("the element exists")))
    }

    /// The elements of an `array<i32>` or `array<i64>`; none for any other attribute.
    pub(crate) fn dense_elements(self) -> impl ExactSizeIterator<Item = i64> {
        let narrow: Option<DenseI32ArrayAttribute> = self.cast(AttributeLike::is_dense_i32_array);
        let wide: Option<DenseI64ArrayAttribute> = self.cast(AttributeLike::is_dense_i64_array);
        let count = narrow.map_or(0, |array| array.len()) + wide.map_or(0, |array| array.len());
        (0..count).map(move |index| match narrow {
            Some(array) => array.element(index).expect("the element exists").into(),
            None => wide.and_then(|array| array.element(index).ok()).expect("the element exists"),
        })
    }

    /// The entry `name` of a dictionary.
    pub(crate) fn entry(self, name: &str) -> Option<Self> {
        self.cast::<DictionaryAttribute>(AttributeLike::is_dictionary)?.element_by_name(name).map(Self)
    }

    /// The entries of a dictionary; none for any other attribute.
    pub(crate) fn entries(self) -> impl Iterator<Item = (&'m str, Self)> {
        let dictionary: Option<DictionaryAttribute> = self.cast(AttributeLike::is_dictionary);
        (0..dictionary.map_or(0, |dictionary| dictionary.len())).map(move |index| {
            let (name, value) = dictionary.and_then(|all| all.element(index).ok()).expect("the entry exists");
            (std::str::from_utf8(gaps::identifier_bytes(name)).unwrap_or_default(), Self(value))
        })
    }

    /// Asks `is_kind` first, as a cast that fails would print the attribute into its error.
    fn cast<T: TryFrom<ir::Attribute<'m>>>(self, is_kind: impl Fn(&ir::Attribute<'m>) -> bool) -> Option<T> {
        if is_kind(&self.0) { self.0.try_into().ok() } else { None }
    }
}

impl Type<'_> {
    /// The width of a signless integer.
    pub fn integer_width(self) -> Option<u32> {
        if !self.0.is_integer() {
            return None;
        }
        let integer = IntegerType::try_from(self.0).ok()?;
        integer.is_signless().then(|| integer.width())
    }

    pub(crate) fn is_scalar_number(self) -> bool {
        self.0.is_integer() || self.0.is_index() || self.0.is_float()
    }
}

impl fmt::Display for Attribute<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&gaps::print_attribute(self.0))
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&gaps::print_type(self.0))
    }
}

//! Attributes and types, which their context interns.

use crate::ffi;
use mlir_sys::*;
use std::fmt;

handle!(Attribute(MlirAttribute));
handle!(Type(MlirType));

impl<'m> Attribute<'m> {
    /// The text of a string, or the name in a flat symbol reference, if it is UTF-8.
    pub fn as_str(self) -> Option<&'m str> {
        let bytes = unsafe {
            if mlirAttributeIsAString(self.0) {
                ffi::borrow(mlirStringAttrGetValue(self.0))
            } else if mlirAttributeIsAFlatSymbolRef(self.0) {
                ffi::borrow(mlirFlatSymbolRefAttrGetValue(self.0))
            } else {
                return None;
            }
        };
        std::str::from_utf8(bytes).ok()
    }

    /// The value of a signless integer or index of at most 64 bits.
    pub fn as_integer(self) -> Option<i64> {
        unsafe {
            if !mlirAttributeIsAInteger(self.0) {
                return None;
            }
            let ty = Type::from_raw(mlirAttributeGetType(self.0));
            let fits = mlirTypeIsAIndex(ty.0) || ty.integer_width().is_some_and(|width| width <= 64);
            fits.then(|| mlirIntegerAttrGetValueInt(self.0))
        }
    }

    pub(crate) fn is_true(self) -> bool {
        self.as_integer().is_some_and(|value| value != 0)
    }

    pub(crate) fn as_type(self) -> Option<Type<'m>> {
        unsafe { mlirAttributeIsAType(self.0).then(|| Type::from_raw(mlirTypeAttrGetValue(self.0))) }
    }

    /// The elements of an array; none for any other attribute.
    pub(crate) fn elements(self) -> impl Iterator<Item = Self> {
        let count = unsafe { if mlirAttributeIsAArray(self.0) { mlirArrayAttrGetNumElements(self.0) } else { 0 } };
        (0..count).map(move |index| Self::from_raw(unsafe { mlirArrayAttrGetElement(self.0, index) }))
    }

    /// The elements of an `array<i32>` or `array<i64>`; none for any other attribute.
    pub(crate) fn dense_elements(self) -> impl Iterator<Item = i64> {
        let (narrow, wide) = unsafe { (mlirAttributeIsADenseI32Array(self.0), mlirAttributeIsADenseI64Array(self.0)) };
        let count = if narrow || wide { unsafe { mlirDenseArrayGetNumElements(self.0) } } else { 0 };
        (0..count).map(move |index| unsafe {
            if narrow {
                mlirDenseI32ArrayGetElement(self.0, index).into()
            } else {
                mlirDenseI64ArrayGetElement(self.0, index)
            }
        })
    }

    /// The entry `name` of a dictionary.
    pub(crate) fn entry(self, name: &str) -> Option<Self> {
        unsafe {
            mlirAttributeIsADictionary(self.0)
                .then(|| Self::non_null(mlirDictionaryAttrGetElementByName(self.0, ffi::lend(name))))?
        }
    }
}

impl Type<'_> {
    /// The width of a signless integer.
    pub fn integer_width(self) -> Option<u32> {
        unsafe {
            (mlirTypeIsAInteger(self.0) && mlirIntegerTypeIsSignless(self.0)).then(|| mlirIntegerTypeGetWidth(self.0))
        }
    }

    pub(crate) fn is_scalar_number(self) -> bool {
        unsafe { mlirTypeIsAInteger(self.0) || mlirTypeIsAIndex(self.0) || mlirTypeIsAFloat(self.0) }
    }
}

impl fmt::Display for Attribute<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&ffi::capture(|callback, user| unsafe { mlirAttributePrint(self.0, callback, user) }).1)
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&ffi::capture(|callback, user| unsafe { mlirTypePrint(self.0, callback, user) }).1)
    }
}

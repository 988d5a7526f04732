//! Handles on generic IR, and the rewriter that edits it.
//!
//! A handle's lifetime `'m` is that of the borrow of its module, or of the running pass. The
//! rewriter frees what it erases only when the pass is over, so a handle stays readable for all of
//! `'m`, and that is why the calls into C here are sound. The one exception is documented at
//! `Rewriter::erase_argument`.

/// Declares a `Copy` handle that compares and hashes by identity.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ident)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'m>($raw, std::marker::PhantomData<&'m ()>);

        impl $name<'_> {
            pub(crate) fn from_raw(raw: $raw) -> Self {
                Self(raw, std::marker::PhantomData)
            }

            #[allow(dead_code, reason = "some kinds of handle are never null")]
            pub(crate) fn non_null(raw: $raw) -> Option<Self> {
                (!raw.ptr.is_null()).then(|| Self::from_raw(raw))
            }

            pub(crate) fn raw(self) -> $raw {
                self.0
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.0.ptr == other.0.ptr
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.ptr.hash(state);
            }
        }
    };
}

/// Declares a typed view of the operations called `$op_name`.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident = $op_name:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name<'m>(pub(crate) $crate::ir::Op<'m>);

        impl<'m> $name<'m> {
            pub(crate) const NAME: &'static str = $op_name;

            pub fn cast(op: $crate::ir::Op<'m>) -> Option<Self> {
                op.is(Self::NAME).then_some(Self(op))
            }

            /// The view of the operation that defines `value`.
            pub fn defining(value: $crate::ir::Value<'m>) -> Option<Self> {
                Self::cast(value.definition()?)
            }

            pub fn op(self) -> $crate::ir::Op<'m> {
                self.0
            }
        }
    };
}
pub(crate) use view;

mod attribute;
mod builder;
mod location;
mod op;
mod region;
mod rewriter;
mod symbols;
mod types;
mod value;

pub use attribute::{Attribute, Type};
pub use builder::Builder;
pub use location::{Location, Position};
pub use op::{Op, Walk};
pub use region::{Block, Region, RegionShape};
pub use rewriter::Rewriter;
pub use symbols::Symbols;
pub use types::Types;
pub use value::{Use, Value};

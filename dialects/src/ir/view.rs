//! Typed views of operations.

/// Declares a typed view of the operations called `$op_name`.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident = $op_name:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name<'m>(pub(crate) $crate::ir::Op<'m>);

        impl<'m> $name<'m> {
            pub fn cast(op: $crate::ir::Op<'m>) -> Option<Self> {
                op.is($op_name).then_some(Self(op))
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

//! The handles, which all refer to one another. Their methods are in a file for each.

use melior::ir::{self, AttributeLike, RegionLike, TypeLike, ValueLike};
use std::hash::{Hash, Hasher};

/// Declares a `Copy` wrapper of melior's reference that compares and hashes by identity.
macro_rules! handle {
    ($name:ident($inner:ty)) => {
        #[derive(Clone, Copy)]
        pub struct $name<'m>(pub(crate) $inner);

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.0.to_raw().ptr == other.0.to_raw().ptr
            }
        }

        impl Eq for $name<'_> {}

        impl Hash for $name<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.to_raw().ptr.hash(state);
            }
        }
    };
}

handle!(Op(ir::OperationRef<'m, 'm>));
handle!(Block(ir::BlockRef<'m, 'm>));
handle!(Region(ir::RegionRef<'m, 'm>));
handle!(Value(ir::Value<'m, 'm>));
handle!(Attribute(ir::Attribute<'m>));
handle!(Type(ir::Type<'m>));
handle!(Location(ir::Location<'m>));

/// Whether a walk enters the regions of the operation that it has just visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    Enter,
    Skip,
}

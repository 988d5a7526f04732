//! Where a kernel finds the `thread_limit` of its target.

use crate::rewrite::marks::THREAD_LIMIT;
use dialects::{
    ir::{Builder, Type, Value},
    llvm::constant_integer,
    omp::{MapInfo, Target},
};

#[derive(Clone, Copy)]
pub enum Limit<'m> {
    Constant(i64),
    /// The address and the type of a parameter.
    Passed(Value<'m>, Type<'m>),
}

impl<'m> Limit<'m> {
    /// None if there is no such clause, or the host has not passed its value on.
    pub fn of(target: Target<'m>) -> Option<Self> {
        let limit = target.thread_limit()?;
        let maps = target.construct().map_operands().into_iter().map(MapInfo::defining).zip(target.map_arguments());
        let mut passed = maps.filter(|(info, _)| info.is_some_and(|info| info.op().is_marked(THREAD_LIMIT)));
        let passed = passed.next().map(|(_, address)| Self::Passed(address, limit.ty()));
        passed.or(constant_integer(limit).map(Self::Constant))
    }

    /// Builds it in the kernel, in 64 bits.
    pub fn value(self, builder: Builder<'_, 'm>) -> Value<'m> {
        match self {
            Self::Constant(limit) => builder.constant(64, limit),
            Self::Passed(address, ty) => builder.widen(builder.load(ty, address)),
        }
    }
}

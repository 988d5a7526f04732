//! Short descriptions of handles. MLIR's printer would write whole bodies, and cannot take an erased operation.

use super::{Attribute, Block, Location, Op, Region, Type, Value};
use std::fmt::{Debug, Display, Formatter, Result};

impl Debug for Op<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "{} at {:?}", self.name(), self.location())
    }
}

impl Debug for Block<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let position = self.region().and_then(|region| region.blocks().position(|block| block == *self));
        match position.zip(self.parent()) {
            Some((position, parent)) => write!(out, "block {position} of {parent:?}"),
            None => out.write_str("a detached block"),
        }
    }
}

impl Debug for Region<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.entry().and_then(Block::parent) {
            Some(parent) => write!(out, "a region of {parent:?}"),
            None => out.write_str("an empty region"),
        }
    }
}

impl Debug for Value<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match (self.definition(), self.as_argument()) {
            (Some(op), _) => write!(out, "{} from {op:?}", self.ty()),
            (None, Some((block, index))) => write!(out, "argument {index} of {block:?}"),
            (None, None) => out.write_str("an erased argument"),
        }
    }
}

impl Debug for Attribute<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        Display::fmt(self, out)
    }
}

impl Debug for Type<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        Display::fmt(self, out)
    }
}

impl Debug for Location<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.position() {
            Some(position) => Display::fmt(&position, out),
            None => out.write_str("an unknown place"),
        }
    }
}

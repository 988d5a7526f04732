//! `omp.declare_mapper`, and the maps that name one.

use super::MapInfo;
use crate::ir::{Attribute, Block, Builder, Rewriter, Type, view};
use crate::schema::{attr, op};

view!(
    /// How to map an object of one type. Its one block takes the object's address, and ends in a list of maps.
    Mapper = op::OMP_DECLARE_MAPPER
);

impl<'m> Mapper<'m> {
    pub fn name(self) -> &'m str {
        self.0.string(attr::SYM_NAME).unwrap_or_default()
    }

    pub fn ty(self) -> Type<'m> {
        self.0.attribute(attr::TYPE).and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    pub fn body(self) -> Option<Block<'m>> {
        self.0.region(0).entry()
    }

    /// Its maps, members included.
    pub fn maps(self) -> Vec<MapInfo<'m>> {
        let list = self.body().and_then(Block::terminator).filter(|op| op.is(op::OMP_DECLARE_MAPPER_INFO));
        list.into_iter().flat_map(|op| op.operands()).filter_map(MapInfo::defining).collect()
    }

    /// The function that the runtime calls for the mapper `name`. The translation to LLVM IR makes it
    /// from the mapper's maps, unless the module has a function of that name.
    pub fn function_name(name: &str) -> String {
        format!(".omp_mapper.{name}")
    }
}

impl<'m> MapInfo<'m> {
    pub fn mapper_name(self) -> Option<&'m str> {
        self.0.string(attr::MAPPER_ID)
    }

    pub fn set_mapper(self, rewriter: &Rewriter<'m>, name: Option<&str>) {
        match name {
            Some(name) => rewriter.set_attribute(self.0, attr::MAPPER_ID, rewriter.symbol(name)),
            None => rewriter.remove_attribute(self.0, attr::MAPPER_ID),
        }
    }

    /// Makes the map cover all of its variable, and not only the members.
    pub fn clear_partial(self, rewriter: &Rewriter<'m>) {
        rewriter.set_attribute(self.0, attr::PARTIAL_MAP, rewriter.integer(rewriter.integer_type(1), 0));
    }
}

impl<'m> Builder<'_, 'm> {
    /// A mapper with no maps. The module must define its [function](Mapper::function_name).
    pub fn empty_mapper(self, name: &str, ty: Type<'m>) -> Mapper<'m> {
        let rewriter = self.rewriter;
        let draft = self.op(op::OMP_DECLARE_MAPPER).attribute(attr::SYM_NAME, rewriter.string(name));
        let mapper = draft.attribute(attr::TYPE, rewriter.type_attribute(ty)).region().build();
        let body = rewriter.append_block(mapper.region(0), &[rewriter.pointer_type()], self.location);
        rewriter.at_end(body, self.location).op(op::OMP_DECLARE_MAPPER_INFO).build();
        Mapper(mapper)
    }
}

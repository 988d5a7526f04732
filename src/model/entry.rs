//! One map of a variable.

use crate::{
    fortran::{
        descriptor::{Described, Descriptor},
        names::is_added_component,
    },
    program::{Program, place::Place},
};
use dialects::{
    ir::{Op, Value},
    llvm::Instruction,
    omp::{MapFlags, MapInfo},
};

/// The attribute on a part that names data of a descriptor by its address.
pub const BY_ADDRESS: &str = "offload_opt.by_address";

#[derive(Clone)]
pub struct Entry<'m> {
    pub info: MapInfo<'m>,
    /// The position among the construct's map operands. Only a part can be missing from them.
    pub index: Option<usize>,
    /// What a kernel calls it.
    pub argument: Option<Value<'m>>,
    pub flags: MapFlags,
    /// The field numbers from the variable's parent. Empty for the parent.
    pub path: Vec<i64>,
}

impl<'m> Entry<'m> {
    /// A map that is in no list, as in `has_device_addr`.
    pub fn apart(info: MapInfo<'m>) -> Self {
        Self { info, index: None, argument: None, flags: info.flags(), path: Vec::new() }
    }

    /// Where the pointer to the data is stored, if the entry maps what a pointer points to.
    pub fn holder(&self) -> Option<Value<'m>> {
        self.info.var_ptr_ptr()
    }

    pub fn is_pointee(&self) -> bool {
        self.holder().is_some()
    }

    /// Whether it moves no bytes itself, and only holds the components that are listed.
    pub fn is_container(&self) -> bool {
        self.info.is_partial()
    }

    pub fn is_parent(&self) -> bool {
        self.path.is_empty()
    }

    /// Whether it has subscripts, or the bounds of a whole array.
    pub fn is_array(&self) -> bool {
        !self.info.bounds().is_empty()
    }

    /// Whether its elements have a derived type.
    pub fn is_derived(&self) -> bool {
        self.info.var_type().innermost().is_named_structure()
    }

    /// Whether it is a scalar of a derived type.
    pub fn is_structure(&self) -> bool {
        self.info.var_type().is_named_structure() && !self.is_array()
    }

    /// Its name, if a clause has listed it.
    pub fn listed_name(&self) -> Option<&'m str> {
        self.info.name().filter(|name| !is_added_component(name))
    }

    /// Whether a clause names it. What flang adds on the way to a listed part has that part's name.
    pub fn is_listed(&self) -> bool {
        self.info.location().name().is_some() && self.listed_name().is_some()
    }

    /// Whether it only copies or deletes some of the data that another part maps.
    pub fn is_by_address(&self) -> bool {
        self.info.op().is_marked(BY_ADDRESS)
    }

    /// An operation of the kernel that uses it.
    pub fn first_use(&self) -> Option<Op<'m>> {
        let mut users = self.argument.into_iter().flat_map(Value::uses).map(|one| one.op);
        users.find(|&user| !matches!(Instruction::of(user), Instruction::Debug))
    }

    /// Whether the entry does no more than allocate, copy or check its own data.
    pub fn is_ordinary(&self) -> bool {
        MapFlags::ORDINARY.contains(self.flags) && self.info.mapper().is_none()
    }

    /// Where the mapped variable is, bounds aside.
    pub fn place(&self, program: &Program<'m>) -> Place<'m> {
        match self.info.var_ptr_ptr() {
            Some(pointer) => program.place_behind(pointer),
            None => program.place(self.info.var_ptr()),
        }
    }
}

/// The descriptor that a map is of.
pub fn descriptor_mapped_by(info: MapInfo<'_>) -> Option<Descriptor<'_>> {
    let is_own = info.var_ptr_ptr().is_none() && info.var_type().is_descriptor();
    is_own.then(|| Descriptor { address: info.var_ptr(), ty: info.var_type() })
}

/// The descriptor whose data a map is of. A data directive maps an assumed-shape dummy by an address that it has
/// loaded beforehand.
pub fn descriptor_of_data(info: MapInfo<'_>) -> Option<Descriptor<'_>> {
    match (info.var_ptr_ptr(), Instruction::defining(info.var_ptr())) {
        (Some(field), _) | (None, Instruction::Load { address: field }) => Descriptor::with_data_at(field),
        _ => None,
    }
}

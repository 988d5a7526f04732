//! One object that travels by value.

use crate::{
    analysis::kernel,
    fortran::descriptor::Described,
    kernel_plan::{ArgumentKind, Passed},
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::codes::Reason,
};
use dialects::{
    ir::{Type, Value},
    omp,
};

pub const WORD: u64 = 8;
/// Words are passed only while the kernel has no more parameters than this. A GPU's teams have a variable of
/// this many words, which all objects of a program share.
pub const MOST_WORDS: usize = 256;

pub struct Argument<'m> {
    pub variable: Variable<'m>,
    pub name: &'m str,
    pub kind: ArgumentKind,
    pub is_packed: bool,
    /// The type of the value, or of the descriptor.
    pub ty: Type<'m>,
    pub size: u64,
    /// What the kernel calls its private copy.
    pub private: Option<Value<'m>>,
    /// Its position in `has_device_addr`, if it is an item of that.
    pub device_address: Option<usize>,
}

impl<'m> Argument<'m> {
    pub fn find(program: &Program<'m>, list: &MapList<'m>, passed: Passed) -> Result<Self, Reason> {
        let variable = &passed_variable(list, passed).ok_or(Reason::NoSuchParameter)?;
        let argument = variable.parent.argument.ok_or(Reason::NoBody)?;
        let private = variable.parent.index.and_then(|_| list.private_copy(variable));
        let ty = variable.privatizers.first().map_or(variable.parent.info.var_type(), |privatizer| privatizer.ty());

        let is_device = omp::is_device_module(program.module);
        let fits_kind = match passed.kind {
            kind if passed.device_address => kind == ArgumentKind::Value && !passed.packed && ty.is_descriptor(),
            ArgumentKind::Value => true,
            // The other passes edit the host's maps alone, so a device's may have other members.
            ArgumentKind::Shared => {
                ty.is_descriptor() && private.is_none() && (is_device || variable.is_lone_descriptor())
            }
            ArgumentKind::Private | ArgumentKind::Firstprivate | ArgumentKind::Reallocatable => {
                ty.is_descriptor() && private.is_some()
            }
        };
        let takes_addresses =
            [Some(argument), private].into_iter().flatten().all(|value| value.ty().is_default_pointer());
        if !fits_kind || !takes_addresses || variable.privatizers.len() > 1 || !list.is_regular {
            return Err(Reason::UnknownPassing);
        }
        if variable.parts().iter().any(|member| member.first_use().is_some()) {
            return Err(Reason::UnknownPassing);
        }
        let must_keep = passed.device_address
            || matches!(passed.kind, ArgumentKind::Shared | ArgumentKind::Private | ArgumentKind::Firstprivate);
        if must_keep && !kernel::keeps_descriptor(program, private.unwrap_or(argument), true) {
            return Err(Reason::DescriptorWritten);
        }
        Ok(Self {
            variable: variable.clone(),
            name: variable.name(program),
            kind: passed.kind,
            is_packed: passed.packed,
            ty,
            size: program.layout.size(ty).ok_or(Reason::NoFixedSize)?,
            private,
            device_address: passed.device_address.then_some(passed.parameter),
        })
    }

    /// The offset of each word.
    pub fn words(&self) -> impl Iterator<Item = u64> + use<> {
        (0..self.size).step_by(WORD as usize)
    }
}

pub fn passed_variable<'m>(list: &MapList<'m>, passed: Passed) -> Option<Variable<'m>> {
    if passed.device_address {
        list.device_addresses().into_iter().nth(passed.parameter)
    } else {
        list.variables.get(passed.parameter).cloned()
    }
}

/// How many parameters the kernel gains by an object of this size.
pub fn parameters_added(kind: ArgumentKind, is_packed: bool, size: u64) -> usize {
    let words = size.div_ceil(WORD) as usize;
    match (kind, is_packed) {
        (ArgumentKind::Value, true) => 0,
        (ArgumentKind::Value, false) => words,
        (_, true) => 2,
        (_, false) => 1 + words,
    }
}

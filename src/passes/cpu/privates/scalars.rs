//! A kernel's scalars, and their uses.

use crate::{
    analysis::Facts,
    fortran::names::{is_do_concurrent, scalar_of_do_concurrent},
    program::Program,
    rewrite::marks::DECLARED_SCALAR,
};
use dialects::{
    ir::{Op, Type, Use, Value},
    llvm::Instruction,
    omp::{self, MapInfo, Target},
};

/// A variable of which each team or thread is to have its own.
pub struct OwnCopy<'m> {
    pub original: Value<'m>,
    pub ty: Type<'m>,
    /// Whether the copy starts with the original's value.
    pub has_value: bool,
    /// The first operation of the region that gets the copy.
    pub start: Op<'m>,
    pub uses: Vec<Use<'m>>,
}

/// The kernel's addresses of the variables that it maps by copy, and their types.
pub fn by_copy(target: Target<'_>) -> Vec<(Value<'_>, Type<'_>)> {
    let mut scalars = Vec::new();
    for (operand, argument) in target.construct().map_operands().into_iter().zip(target.map_arguments()) {
        let info = operand.definition().and_then(MapInfo::cast).filter(|info| info.is_by_copy());
        scalars.extend(info.map(|info| (argument, info.var_type())));
    }
    scalars
}

/// Whether the value is the kernel's address of a scalar that a `do concurrent` has by copy. Fortran shares that: what
/// one iteration alone assigns to it is there after the loop.
pub fn outlives_kernel(scalar: Value<'_>) -> bool {
    map_of(scalar).is_some_and(|(target, info)| scalar_of_do_concurrent(info).is_some() && is_do_concurrent(target))
}

/// Whether the host's kernel may get null for the scalar. A selection is the work of a repair, and never null.
pub fn may_be_absent<'m>(facts: &Facts<'m>, scalar: Value<'m>) -> bool {
    let Some((_, info)) = map_of(scalar).filter(|_| !omp::is_device_module(facts.module)) else { return false };
    let name = scalar_of_do_concurrent(info).or(info.name());
    name.is_some_and(|name| facts.optionals_around(info.op()).contains(&name))
        && !info.var_ptr().definition().is_some_and(Op::is_selection)
}

/// The kernel and the map, if the value is a parameter of one.
fn map_of(parameter: Value<'_>) -> Option<(Target<'_>, MapInfo<'_>)> {
    let target = Target::cast(parameter.as_argument()?.0.first()?.parent()?)?;
    let mut maps = target.construct().map_operands().into_iter().zip(target.map_arguments());
    Some((target, MapInfo::defining(maps.find(|&(_, argument)| argument == parameter)?.0)?))
}

/// The scalars that the kernel has by value.
pub fn own_scalars<'m>(program: &Program<'m>, target: Target<'m>) -> Vec<(Value<'m>, Type<'m>)> {
    let mut scalars = by_copy(target);
    for (argument, _, name) in omp::private_arguments(target.op()) {
        scalars.extend(program.privatizer(name).map(|privatizer| (argument, privatizer.ty())));
    }
    scalars.retain(|(address, ty)| address.ty().is_pointer() && ty.as_array().is_none() && !ty.may_hold_pointer());
    let selection =
        |address: Value<'m>| address.uses().iter().map(|used| used.op).find(|op| op.is_marked(DECLARED_SCALAR));
    scalars.into_iter().map(|(address, ty)| (selection(address).map_or(address, Op::result), ty)).collect()
}

/// For a scalar that may be `declare target` in another file, the condition that it is not.
pub fn is_undeclared(scalar: Value<'_>) -> Option<Value<'_>> {
    scalar.definition().filter(|op| op.is_marked(DECLARED_SCALAR)).map(|selection| selection.operand(0))
}

pub fn assigned<'m>(op: Op<'m>, variable: Value<'m>) -> Option<Value<'m>> {
    match Instruction::of(op) {
        Instruction::Store { value, address } if address == variable => Some(value),
        _ => None,
    }
}

pub fn uses_inside<'m>(construct: Op<'m>, value: Value<'m>) -> Vec<Use<'m>> {
    value.uses().into_iter().filter(|used| used.op.is_inside(construct)).collect()
}

pub fn first_in(construct: Op<'_>) -> Option<Op<'_>> {
    construct.regions().next()?.entry()?.first()
}

//! The way from a variable to one of its components, as flang's code for the address has it.

use super::{entry::Entry, variable::Variable};
use crate::fortran::{
    copies::{built_from, copied_from},
    descriptor::Descriptor,
};
use dialects::{
    ir::Value,
    llvm::{Gep, Instruction},
    omp::MapInfo,
};

/// Ends the search in code that cannot be reached, where a value may be defined by itself.
const LONGEST: usize = 256;

#[derive(Clone)]
pub struct Route<'m> {
    /// The allocatable and pointer components that it leads through, outermost first.
    pub holders: Vec<Holder<'m>>,
    path: Vec<i64>,
}

#[derive(Clone)]
pub struct Holder<'m> {
    pub descriptor: Descriptor<'m>,
    path: Vec<i64>,
}

#[derive(Clone, Copy)]
enum Step<'m> {
    Field(i64),
    Data(Descriptor<'m>),
}

impl<'m> Route<'m> {
    /// That of a part whose address is right. None if the code does not agree with the part's path.
    pub fn of(variable: &Variable<'m>, part: &Entry<'m>) -> Option<Self> {
        let steps = steps_to(part.info.var_ptr());
        let (start, own) = split_path(variable, part)?;
        let route = Self::along(start, &steps[steps.len().checked_sub(own.len())?..]);
        (route.path == part.path).then_some(route)
    }

    /// That of `address`, for a part whose path has only the fields, and leaves out the data of the holders.
    pub fn by_fields(variable: &Variable<'m>, part: &Entry<'m>, address: Value<'m>) -> Option<Self> {
        let steps = steps_to(address);
        let (start, own) = split_path(variable, part)?;
        let fields = steps.iter().enumerate().filter_map(|(position, step)| match step {
            Step::Field(field) => Some((position, *field)),
            Step::Data(_) => None,
        });
        let (positions, fields): (Vec<_>, Vec<_>) = fields.unzip();
        let first = *positions.get(fields.len().checked_sub(own.len())?)?;
        fields.ends_with(own).then(|| Self::along(start, &steps[first..]))
    }

    fn along(start: &[i64], steps: &[Step<'m>]) -> Self {
        let mut route = Self { holders: Vec::new(), path: start.to_vec() };
        for step in steps {
            match *step {
                Step::Field(field) => route.path.push(field),
                Step::Data(descriptor) => {
                    route.holders.push(Holder { descriptor, path: route.path.clone() });
                    route.path.push(0);
                }
            }
        }
        route
    }

    /// The part, at the end of this route.
    pub fn place(&self, part: &Entry<'m>) -> Entry<'m> {
        Entry { path: self.path.clone(), ..part.clone() }
    }
}

impl<'m> Holder<'m> {
    /// A new part, for its descriptor.
    pub fn entry(&self, info: MapInfo<'m>) -> Entry<'m> {
        Entry { path: self.path.clone(), ..Entry::apart(info) }
    }

    /// Whether the part is this field, of any element.
    pub fn is_field_of(&self, part: &Entry<'m>) -> bool {
        !part.is_pointee() && part.path == self.path
    }
}

/// The paths into an array that has a descriptor start with a 0, even where the descriptor is not mapped.
fn split_path<'e>(variable: &Variable, part: &'e Entry) -> Option<(&'e [i64], &'e [i64])> {
    let is_described =
        variable.described().is_some() || (variable.parent.is_array() && !variable.parent.is_container());
    part.path.split_at_checked(is_described.into())
}

/// As far back as the code shows them.
fn steps_to(mut address: Value<'_>) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for _ in 0..LONGEST {
        address = match Instruction::defining(address) {
            Instruction::Gep(gep) => {
                steps.extend(fields_of(gep).into_iter().rev().map(Step::Field));
                gep.base()
            }
            Instruction::Load { address: field } => {
                let Some(copy) = Descriptor::with_data_at(field) else { break };
                let address = copied_from(copy.address);
                built_from(address).unwrap_or_else(|| {
                    steps.push(Step::Data(Descriptor { address, ..copy }));
                    address
                })
            }
            _ => break,
        };
    }
    steps.reverse();
    steps
}

fn fields_of(gep: Gep) -> Vec<i64> {
    let (mut ty, mut fields) = (gep.element_type(), Vec::new());
    for index in gep.indices().into_iter().skip(1) {
        let field = index.filter(|_| ty.is_named_structure());
        let inner = field.and_then(|field| ty.fields()?.get(field as usize).copied());
        let Some(inner) = inner.or(ty.as_array().map(|(_, element)| element)) else { break };
        fields.extend(field);
        ty = inner;
    }
    fields
}

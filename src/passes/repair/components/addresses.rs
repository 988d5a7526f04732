//! A component that flang maps through a descriptor which is not its own gets the address and the type of its field.
//!
//! flang drops the code for the true address. Where the way there has subscripts, only the bounds of an allocatable
//! or pointer array still show it, as they are read from the descriptor.

use super::holders;
use crate::{
    diagnostic::Diagnostic,
    fortran::{
        copies::copied_from,
        descriptor::{Described, Descriptor},
    },
    model::{entry::Entry, list::MapList, route::Route, variable::Variable},
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        editor::Editor,
        log::Log,
    },
};
use dialects::{
    ir::{Builder, Type, Value},
    omp::{self, Bounds},
};

pub struct Field<'m> {
    /// The positions, among the variable's parts, of that descriptor and of its data.
    descriptor: usize,
    data: usize,
    found: Found<'m>,
}

enum Found<'m> {
    /// It has this type, and lies in the structure at a fixed offset.
    Direct(Type<'m>),
    /// The bounds were read from this descriptor.
    Traced(Descriptor<'m>, Route<'m>),
    /// It is plain data in some element of this array, which has the type and moves in its place.
    InArray(Entry<'m>, Type<'m>),
}

pub fn plan<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    variable: &Variable<'m>,
    log: &mut Log,
) -> Option<(Vec<Field<'m>>, Action)> {
    let (whole, mut fields) = (Some(variable.object()).filter(|whole| whole.is_structure())?, Vec::new());
    for (descriptor, part) in variable.parts().iter().enumerate().filter(|(_, part)| variable.is_descriptor(part)) {
        let Some(data) = variable.data_of(part) else { continue };
        let ty = whole.field_of(program, part).map(|(ty, _)| ty);
        let has_wholes_descriptor = whole.is_pointee() && part.info.var_ptr() == variable.parent.info.var_ptr();
        if !has_wholes_descriptor && ty.and_then(Type::as_array).is_none() {
            continue;
        }
        let is_free = part.first_use().or(data.first_use()).is_none() && data.info.mapper().is_none();
        let found = ty.map(Found::Direct).or_else(|| trace(variable, part, data)).or_else(|| in_array(whole, part));
        if let Some(found) = found.filter(|_| is_free) {
            let data = variable.parts().iter().position(|one| one.info == data.info)?;
            fields.push(Field { descriptor, data, found });
        } else if omp::has_offload_targets(program.module) {
            let name = part.info.name().unwrap_or(variable.name(program));
            log.declined(list.construct, Some(name), Reason::MemberNotWhole);
            let error =
                Diagnostic::error(list.construct.op().location(), format!("flang maps the wrong storage for '{name}'"));
            log.say(error.help("move the directive to a routine in which the structure is not optional"));
        }
    }
    (!fields.is_empty()).then_some((fields, Action::Readdressed))
}

fn trace<'m>(variable: &Variable<'m>, part: &Entry<'m>, data: &Entry<'m>) -> Option<Found<'m>> {
    let copy = Descriptor::with_bound(data.info.bounds().first()?.op().operands().next_back()?)?;
    let descriptor = Descriptor { address: copied_from(copy.address), ..copy };
    Some(Found::Traced(descriptor, Route::by_fields(variable, part, descriptor.address)?))
}

fn in_array<'m>(whole: &Entry<'m>, part: &Entry<'m>) -> Option<Found<'m>> {
    whole.array_around(part).map(|(array, ty)| Found::InArray(array, ty))
}

pub fn apply<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>, fields: Vec<Field<'m>>) {
    let (rewriter, mut variable) = (editor.rewriter, editor.renew(variable));
    let (builder, mut parts) = (rewriter.before(variable.parts()[0].info.op()), variable.parts().to_vec());
    let (mut dropped, mut routes) = (Vec::new(), Vec::new());
    for Field { descriptor, data, found } in fields {
        let (mut bounds, flags) = (parts[data].info.bounds(), parts[data].flags);
        let (address, ty) = match found {
            Found::Direct(ty) => (variable.object().address_of(builder, &parts[descriptor]), ty),
            Found::Traced(own, route) => {
                parts[descriptor] = route.place(&parts[descriptor]);
                routes.push((parts[descriptor].info, route));
                (own.address, own.ty)
            }
            Found::InArray(array, ty) => {
                parts[descriptor] = array.with_map_of(&parts[descriptor]);
                bounds.clear();
                (variable.object().address_of(builder, &array), ty)
            }
        };
        let part = parts[descriptor].info;
        part.set_addresses(rewriter, address, None);
        part.set_var_type(rewriter, ty);
        if ty.is_descriptor() {
            parts[data] = parts[descriptor].behind(&parts[data]);
            map_as_bytes(builder, &parts[data], Descriptor { address, ty });
        } else {
            part.set_flags(rewriter, flags);
            part.set_bounds(rewriter, if ty.as_array().is_some() { &bounds } else { &[] });
            dropped.push(parts[data].info);
        }
    }
    routes.iter().for_each(|(part, route)| holders::add(builder, editor.kind(), &mut parts, *part, &route.holders));
    editor.set_parts(&mut variable, parts);
    editor.retain_members(&mut variable, |other| !dropped.contains(&other.info));
}

/// The type of the elements is lost, so their bytes are the first dimension.
fn map_as_bytes<'m>(builder: Builder<'_, 'm>, data: &Entry<'m>, descriptor: Descriptor<'m>) {
    let (rewriter, own, zero) = (builder.rewriter(), descriptor.at(builder), builder.constant(64, 0));
    let mut bounds = vec![builder.bounds(zero, own.element_length())];
    for (dimension, old) in data.info.bounds().into_iter().take(descriptor.rank()).enumerate() {
        bounds.push(with_extent(builder, old, own.extent(dimension)));
    }
    data.info.set_addresses(rewriter, descriptor.address, Some(own.data_field()));
    data.info.set_var_type(rewriter, rewriter.integer_type(8));
    data.info.set_bounds(rewriter, &bounds);
}

/// flang gives a scalar subscript the extent 1.
fn with_extent<'m>(builder: Builder<'_, 'm>, bounds: Bounds<'m>, extent: Value<'m>) -> Bounds<'m> {
    let (lower, upper) = bounds.lower().zip(bounds.upper()).expect("the map list has checked them");
    builder.bounds_like(builder.bounds(lower, extent), lower, upper)
}

//! Each allocatable or pointer component on the way to a listed part is on the device.
//!
//! flang adds entries for them, but only once for each path. So `map(s%h(1)%q%n, s%h(2)%q%n)` lacks `s%h(2)%q`.

use crate::{
    diagnostic::Diagnostic,
    model::{
        entry::Entry,
        list::MapList,
        route::{Holder, Route},
        variable::Variable,
    },
    program::Program,
    rewrite::{
        codes::{Action, Reason},
        editor::Editor,
        log::Log,
    },
};
use dialects::{
    ir::Builder,
    omp::{self, ConstructKind, MapFlags, MapInfo},
};

/// The attribute on the map of a part whose holders all have entries.
const HELD: &str = "offload_opt.held";

/// Each with the position of a part.
pub type Missing<'m> = Vec<(usize, Vec<Holder<'m>>)>;

pub fn plan<'m>(
    program: &Program<'m>,
    list: &MapList<'m>,
    variable: &Variable<'m>,
    log: &mut Log,
) -> Option<(Missing<'m>, Action)> {
    if !variable.lists_several_elements() || !omp::has_offload_targets(program.module) {
        return None;
    }
    let mut missing = Vec::new();
    for (position, part) in variable.parts().iter().enumerate().filter(|(_, part)| !part.is_pointee()) {
        let is_remote = variable.holder_of(part).is_some_and(|holder| variable.is_in_element(program, holder));
        if !is_remote || !part.is_listed() || part.is_by_address() || part.info.op().is_marked(HELD) {
            continue;
        }
        let Some(mut route) = Route::of(variable, part) else {
            let name = part.info.name().unwrap_or(variable.name(program));
            log.declined(list.construct, Some(name), Reason::SeveralElements);
            let text = format!("flang can map the wrong storage for '{name}': {}", Reason::SeveralElements.text());
            // It is right if all is resident.
            log.say(Diagnostic::warning(list.construct.op().location(), text).help("map the whole array"));
            continue;
        };
        route.holders.retain(|holder| {
            let place = program.place(holder.descriptor.address);
            let is_it = |other: &Entry<'m>| holder.is_field_of(other) && other.place(program) == place;
            !(place.is_exact() && variable.parts().iter().any(is_it))
        });
        missing.extend((!route.holders.is_empty()).then_some((position, route.holders)));
    }
    (!missing.is_empty()).then_some((missing, Action::Readdressed))
}

pub fn apply<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>, missing: Missing<'m>) {
    let mut variable = editor.renew(variable);
    let (builder, mut parts) = (editor.rewriter.before(variable.parts()[0].info.op()), variable.parts().to_vec());
    for (position, holders) in missing {
        add(builder, editor.kind(), &mut parts, variable.parts()[position].info, &holders);
    }
    editor.set_parts(&mut variable, parts);
}

/// Gives the holders of `part` room, ahead of all that lies in them.
///
/// Parts are copied only into a block that has one reference. So where a holder turns out to have an entry already,
/// the new one names no bytes. It comes first, and the other then attaches the pointer.
pub fn add<'m>(
    builder: Builder<'_, 'm>,
    kind: ConstructKind,
    parts: &mut Vec<Entry<'m>>,
    part: MapInfo<'m>,
    holders: &[Holder<'m>],
) {
    let rewriter = builder.rewriter();
    rewriter.mark(part.op(), HELD);
    let sent = match kind {
        ConstructKind::Update => return,
        ConstructKind::ExitData => MapFlags::STORAGE,
        _ => MapFlags::TO | MapFlags::ALWAYS,
    };
    for holder in holders {
        let (address, descriptor) = (holder.descriptor.address, holder.descriptor.at(builder));
        let mut is_repeated = builder.constant(1, 0);
        for other in parts.iter().filter(|other| holder.is_field_of(other)) {
            let distance = builder.distance(other.info.var_ptr(), address);
            is_repeated = builder.bit_or(is_repeated, builder.equal(distance, builder.constant(64, 0)));
        }
        let start = builder.select(is_repeated, builder.constant(64, -1), builder.constant(64, 0));
        let bytes = builder.bounds(start, builder.select(is_repeated, start, descriptor.size()));
        let field = descriptor.data_field();
        let data = builder.map_info(address, rewriter.integer_type(8), MapFlags::STORAGE, false);
        data.set_addresses(rewriter, address, Some(field));
        data.set_bounds(rewriter, &[bytes]);
        let own = holder.entry(builder.map_info(address, holder.descriptor.ty, sent, false));
        let position = parts.iter().position(|other| other.is_within(&own)).expect("the part lies in it");
        parts.splice(position..position, [own.clone(), own.behind(&Entry::apart(data))]);
    }
}

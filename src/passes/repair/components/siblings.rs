//! A data directive copies no component back, and updates none, that it does not list.

use crate::{
    model::{list::MapList, variable::Variable},
    program::Program,
    rewrite::{codes::Action, editor::Editor, log::Log},
};
use dialects::omp::{ConstructKind, MapFlags};

/// Gives the new map type of the structure. An update gives none, as it can take no entry that copies nothing.
pub fn plan<'m>(
    _: &Program<'m>,
    list: &MapList<'m>,
    variable: &Variable<'m>,
    _: &mut Log,
) -> Option<(Option<MapFlags>, Action)> {
    let whole = variable.added_whole().filter(|whole| whole.is_ordinary())?;
    let flags = match list.construct.kind() {
        // `omp-narrow-struct-maps` sees to a target.
        ConstructKind::Target => return None,
        ConstructKind::Update => return Some((None, Action::SkippedSiblings)),
        ConstructKind::ExitData => whole.flags.without(MapFlags::FROM),
        ConstructKind::Data | ConstructKind::EnterData => whole.flags.without(MapFlags::FROM | MapFlags::ALWAYS),
    };
    (flags - MapFlags::STORAGE != whole.flags - MapFlags::STORAGE).then_some((Some(flags), Action::SkippedSiblings))
}

pub fn apply<'m>(editor: &mut Editor<'_, 'm>, variable: &Variable<'m>, flags: Option<MapFlags>) {
    let mut variable = editor.own(variable);
    let whole = variable.object().info;
    match flags {
        Some(flags) => whole.set_flags(editor.rewriter, flags),
        None if whole == variable.parent.info => whole.set_partial(editor.rewriter),
        None => editor.retain_members(&mut variable, |part| part.info != whole),
    }
}

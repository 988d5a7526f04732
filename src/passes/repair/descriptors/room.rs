//! A structure of which components are listed has room on the device for them, and asks for no more than is resident.
//!
//! - **A container.** LLVM takes its room from the paths of the parts. Those have no subscripts, and it takes the
//!   last part for one object of its type. Where that [may be wrong](Variable::is_room_found), two more parts of one
//!   byte mark the ends, which are computed from the addresses of all.
//! - **With a descriptor.** flang maps all of the structure, and the runtime refuses that if only some components are
//!   resident. The room is then that of the listed ones, as it would be for a container. Of an array, flang maps
//!   the element that the first item names. The room runs from the first listed element to the last.

use super::each::Repair;
use crate::{
    model::{
        entry::{Entry, descriptor_of_data},
        list::MapList,
        section::Section,
        strided::Strided,
        variable::Variable,
    },
    program::Program,
    rewrite::{
        codes::Action,
        editor::Editor,
        helpers::Helper,
        marks::{BYTES, NARROWED},
    },
};
use dialects::{
    ir::{Builder, Value},
    omp::{ConstructKind, MapFlags},
};

pub struct Room<'m> {
    parts: Vec<Part<'m>>,
    /// None for a container.
    whole: Option<Whole>,
}

struct Part<'m> {
    section: Section<'m>,
    /// That of an array whose type has its shape.
    shaped: Option<Strided<'m>>,
    /// The bytes of its type.
    size: u64,
}

struct Whole {
    /// The bytes of one structure.
    size: u64,
    /// Whether the launch takes none of the locks by which narrowed ones take turns.
    has_no_lock: bool,
    /// Whether no other variable may be some of its components.
    is_alone: bool,
}

/// Bytes, counted from the start of the variable's object.
#[derive(Clone, Copy)]
struct Bytes<'m> {
    start: Value<'m>,
    end: Value<'m>,
}

impl<'m> Repair<'m> for Room<'m> {
    const DONE: &'static str = "offload_opt.has_room";

    fn plan(program: &Program<'m>, list: &MapList<'m>, variable: &Variable<'m>) -> Option<Self> {
        let is_wanted = match variable.added_whole() {
            Some(whole) => whole.is_ordinary() && Section::of(program, whole).is_some(),
            None => {
                variable.parent.is_container() && variable.parent.info.mapper().is_none() && !variable.is_room_found()
            }
        };
        if !is_wanted || list.construct.kind() == ConstructKind::Update {
            return None;
        }
        let part = |entry: &Entry<'m>| {
            let ty = entry.info.var_type();
            let shaped = Strided::of(program, entry.info).filter(|_| ty.as_array().is_some());
            Some(Part { section: Section::of(program, entry)?, shaped, size: program.layout.size(ty)? })
        };
        let parts: Vec<_> = variable.parts_in(None).into_iter().map(part).collect::<Option<_>>()?;
        let others = || list.variables.iter().filter(|other| other.parent.index != variable.parent.index);
        let whole = variable.added_whole().and_then(|whole| {
            Some(Whole {
                size: program.layout.size(whole.info.var_type().innermost())?,
                has_no_lock: others().all(|other| !other.object().info.op().is_marked(NARROWED)),
                is_alone: others().all(|other| other.components().next().is_none()),
            })
        });
        (!parts.is_empty()).then_some(Self { parts, whole })
    }

    fn action(&self) -> Option<Action> {
        self.whole.is_none().then_some(Action::Readdressed)
    }

    fn apply(self, program: &mut Program<'m>, editor: &mut Editor<'_, 'm>, variable: &Variable<'m>) {
        let (rewriter, construct, object) = (editor.rewriter, editor.construct, variable.object());
        let builder = rewriter.before(construct.op());
        let (base, byte) = (object.base(builder), rewriter.integer_type(8));
        let listed = self.parts.iter().map(|part| part.bytes(builder, base)).reduce(|all, one| all.join(builder, one));
        let mut room = listed.expect("the plan has found parts");
        let mut flags = if self.whole.is_some() { object.flags } else { MapFlags::STORAGE };
        if let Some(whole) = &self.whole {
            let all = whole.around(builder, object, room);
            if construct.is_nowait() && construct.as_target().is_some() {
                // What is resident at the launch says nothing of what will be when it runs.
                flags.set(MapFlags::IMPLICIT, whole.is_alone && !flags.contains(MapFlags::ALWAYS));
                room = all;
            } else {
                let [first, listed] = [all.start, room.start].map(|offset| builder.offset(base, offset));
                let takes_lock = builder.constant(1, whole.has_no_lock.into());
                let arguments = [first, builder.subtract(all.end, all.start), listed, takes_lock];
                let is_part = Helper::IsPartlyResident.call_for(program, builder, construct, &arguments);
                let choose = |part, all| builder.select(is_part.expect("it has a result"), part, all);
                room = Bytes { start: choose(room.start, all.start), end: choose(room.end, all.end) };
            }
        }
        let (size, one) = (self.whole.as_ref().map_or(1, |whole| whole.size), builder.constant(64, 1));
        let end = if self.whole.is_some() { room.end } else { builder.sum(room.start, one) };
        let bounds = builder.bounds(room.start, end);
        let first = if object.is_pointee() {
            editor.renew(variable).object().info
        } else {
            let last = builder.offset(base, builder.subtract(room.end, one));
            let [first, last] = [base, last].map(|address| builder.map_info(address, byte, MapFlags::STORAGE, false));
            let mut variable = editor.renew(variable);
            editor.set_room(&mut variable, first, last);
            first
        };
        first.set_var_type(rewriter, byte);
        first.set_bounds(rewriter, &[bounds]);
        first.set_flags(rewriter, flags);
        rewriter.mark_with(first.op(), BYTES, size as i64);
    }
}

impl<'m> Part<'m> {
    /// They run to the end of an array, as they do for a section that LLVM gets right.
    fn bytes(&self, builder: Builder<'_, 'm>, base: Value<'m>) -> Bytes<'m> {
        let field = builder.distance(base, self.section.base(builder));
        let skipped = self.shaped.as_ref().map_or_else(|| self.section.start(builder), |own| own.offset(builder));
        let start = builder.sum(field, skipped);
        let typed = Bytes { start, end: builder.sum(field, builder.constant(64, self.size as i64)) };
        typed.join(builder, Bytes { start, end: builder.sum(start, self.section.size(builder)) })
    }
}

impl Whole {
    /// The structures in which the `listed` bytes lie.
    fn around<'m>(&self, builder: Builder<'_, 'm>, object: &Entry<'m>, listed: Bytes<'m>) -> Bytes<'m> {
        let (zero, declared) = (builder.constant(64, 0), builder.constant(64, self.size as i64));
        if !object.is_array() {
            return Bytes { start: zero, end: declared };
        }
        let descriptor = descriptor_of_data(object.info).filter(|_| object.is_pointee());
        let size = descriptor.map_or(declared, |own| own.at(builder).element_length());
        let size = builder.select(builder.less_than(size, declared), declared, size);
        let element_at = |offset| {
            let start = builder.multiply(builder.quotient(offset, size), size);
            builder.select(builder.less_than(offset, start), builder.subtract(start, size), start)
        };
        let last = element_at(builder.subtract(listed.end, builder.constant(64, 1)));
        Bytes { start: element_at(listed.start), end: builder.sum(last, size) }
    }
}

impl<'m> Bytes<'m> {
    fn join(self, builder: Builder<'_, 'm>, other: Self) -> Self {
        Self {
            start: builder.select(builder.less_than(self.start, other.start), self.start, other.start),
            end: builder.select(builder.less_than(self.end, other.end), other.end, self.end),
        }
    }
}

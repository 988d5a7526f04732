//! The maps of a launch whose copies the runtime may take over.

use crate::{
    analysis::{
        Facts,
        presence::{Item, Presence},
        uses::Depth,
    },
    model::{
        entry::Entry,
        list::{MapList, by_function},
        variable::{Shape, Variable},
    },
    program::Program,
    rewrite::{
        codes::Reason,
        editor::Editor,
        log::Log,
        marks::{DECLARED_SCALAR, USES},
    },
};
use dialects::{
    ir::{Op, Rewriter},
    llvm::{Function, Instruction},
    omp::{self, Construct, MapFlags, Target, Tasking},
};
use native::abi;
use rustc_hash::FxHashMap;

/// `runtime/residency/` keeps nothing so small.
pub const LARGEST_SCALAR: u64 = 16;
/// The host is likely to use all of a smaller structure between launches.
const SMALLEST_STRUCTURE: u64 = 512;

bitflags::bitflags! {
    /// What `abi.h` lets a map type say.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Uses: i64 {
        const MAY_STAY = abi::MAP_MAY_STAY;
        const ONLY_READ = abi::MAP_ONLY_READ;
        const IS_NUMBER = abi::MAP_IS_NUMBER;
        const ONLY_WRITTEN = abi::MAP_ONLY_WRITTEN;
    }
}

pub struct Launch<'m> {
    pub list: MapList<'m>,
    pub candidates: Vec<Candidate>,
}

/// An entry whose data holds no pointers, and which the routine's own directives have not put on the device.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub parameter: usize,
    /// Its place among the variable's entries.
    pub entry: usize,
    pub flags: MapFlags,
    /// Whether it is all of the variable's data.
    pub is_whole: bool,
    pub is_written: bool,
    /// Whether it is known to be too small to keep.
    pub is_small: bool,
    pub is_number: bool,
}

/// The targets of a module that offloads. An error says why the runtime saves nothing for one.
pub fn launches<'m>(facts: &Facts<'m>, log: &mut Log) -> Vec<Result<Launch<'m>, (Construct<'m>, Reason)>> {
    if !omp::has_offload_targets(facts.module) || facts.size_width() != 64 {
        return Vec::new();
    }
    let lists = log.map_lists(facts, |_| true);
    let presences: FxHashMap<_, _> = by_function(&lists)
        .into_iter()
        .map(|(function, lists)| (function, Presence::of(facts, function, &lists)))
        .collect();
    let launch = |list: MapList<'m>| {
        let construct = list.construct;
        if let Some(reason) = obstacle(&list) {
            return Err((construct, reason));
        }
        let presence = Function::around(construct.op()).map(|function| &presences[&function]);
        let is_held = |entry| presence.is_some_and(|at| at.references(construct, &Item::of(facts, entry)).total() > 0);
        let free = list.variables.iter().enumerate().filter(|(_, variable)| !variable.data().any(is_held));
        let candidates = free.flat_map(|(parameter, variable)| candidates_of(facts, parameter, variable)).collect();
        Ok(Launch { list, candidates })
    };
    lists.into_iter().filter(|list| list.construct.as_target().is_some()).map(launch).collect()
}

fn obstacle(list: &MapList) -> Option<Reason> {
    let op = list.construct.op();
    let is_outlined = |outer: Op| outer.is_parallel() || Tasking::of(outer) == Some(Tasking::Task);
    match () {
        () if list.construct.is_nowait() || op.has_dependences() => Some(Reason::AlreadyAsynchronous),
        () if op.ancestors().any(is_outlined) => Some(Reason::InRegion),
        () if !list.is_regular => Some(Reason::TangledMembers),
        () => None,
    }
}

fn candidates_of<'m>(program: &Program<'m>, parameter: usize, variable: &Variable<'m>) -> Vec<Candidate> {
    if !variable.is_shared() || variable.is_declare_target(program) {
        return Vec::new();
    }
    let block = variable.block().map(|entry| entry.info);
    let is_written = || {
        let mut arguments = variable.entries().filter_map(|entry| entry.argument);
        arguments.any(|argument| program.may_write_through(argument, Depth::Deep))
    };
    let candidate = |(place, entry): (usize, &Entry<'m>)| {
        let (is_whole, size) = (block == Some(entry.info), entry.size(program));
        let is_small = size.is_some_and(|size| size <= LARGEST_SCALAR);
        let is_worth_it = entry.is_array() || is_small || size.is_some_and(|size| size >= SMALLEST_STRUCTURE);
        let is_own_block = is_whole || (entry.is_pointee() && matches!(variable.shape(), Shape::Derived(_)));
        (is_own_block && is_worth_it && is_plain(entry)).then(|| Candidate {
            parameter,
            entry: place,
            flags: entry.flags,
            is_whole,
            is_written: !is_whole || is_written(),
            is_small,
            is_number: is_small && is_whole && !entry.is_array() && !entry.is_derived(),
        })
    };
    variable.entries().enumerate().filter_map(candidate).collect()
}

/// Data of a derived type that has a mapper may have another dynamic type.
fn is_plain(entry: &Entry) -> bool {
    let info = entry.info;
    (MapFlags::TOFROM | MapFlags::IMPLICIT).contains(entry.flags)
        && !info.var_type().may_hold_pointer()
        && (!entry.is_derived() || info.mapper().is_none())
        && !info.op().is_marked(DECLARED_SCALAR)
        && !is_common_block(entry)
}

/// Its type is mere bytes, among which there may be pointers.
fn is_common_block(entry: &Entry) -> bool {
    let is_common =
        matches!(Instruction::defining(entry.info.var_ptr()), Instruction::AddressOf(name) if !name.starts_with("_Q"));
    is_common && entry.info.var_type().innermost().integer_width() == Some(8)
}

/// What a pass has found out of a launch's candidates.
pub struct Marks<'m> {
    pub target: Target<'m>,
    marks: Vec<(Variable<'m>, usize, Uses)>,
}

impl<'m> Marks<'m> {
    /// None if there are none.
    pub fn of(list: &MapList<'m>, marks: impl IntoIterator<Item = (Candidate, Uses)>) -> Option<Self> {
        let with_variable = |(one, uses): (Candidate, _)| (list.variables[one.parameter].clone(), one.entry, uses);
        let marks: Vec<_> = marks.into_iter().map(with_variable).collect();
        (!marks.is_empty()).then(|| Self { target: list.target(), marks })
    }

    pub fn apply(&self, rewriter: &Rewriter<'m>) {
        let mut editor = Editor::new(rewriter, self.target.construct());
        for marks in self.marks.chunk_by(|left, right| left.0.parent.info == right.0.parent.info) {
            let variable = editor.own(&marks[0].0);
            for (_, place, uses) in marks {
                let op = variable.entries().nth(*place).expect("the copy has the same entries").info.op();
                rewriter.mark_with(op, USES, op.mark_number(USES).unwrap_or(0) | (*uses | Uses::MAY_STAY).bits());
            }
        }
        editor.finish();
    }
}

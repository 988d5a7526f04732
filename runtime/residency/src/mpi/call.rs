//! Reads the arguments of one call of MPI's.

use super::procedures::{Pattern, Procedure};
use crate::{
    abi,
    device::Devices,
    span::Span,
    table::{Access, Table},
};
use alloc::vec::Vec;

const INTEGER: i64 = 4;
/// More than any MPI's status takes.
const STATUS: i64 = 64;

#[derive(Clone, Copy)]
pub struct Library<'a>(pub &'a abi::mpi_queries);

pub struct Call<'a> {
    /// None if we do not know it.
    pub(super) procedure: Option<Procedure>,
    /// Without `mpi_` or `pmpi_`, and without the last underscore.
    name: &'a [u8],
    arguments: &'a [i64],
    library: Library<'a>,
}

/// This process's place in a communicator.
#[derive(Clone, Copy)]
struct Group {
    size: i64,
    is_root: bool,
}

impl<'a> Call<'a> {
    /// # Safety
    /// The arguments must be those that the program gives to the procedure of that name.
    pub unsafe fn new(symbol: &'a [u8], arguments: &'a [i64], library: Library<'a>) -> Self {
        let name = symbol.strip_prefix(b"p").unwrap_or(symbol).strip_prefix(b"mpi_");
        let name = name.and_then(|name| name.strip_suffix(b"_")).unwrap_or_default();
        Self { procedure: Procedure::named(name, arguments.len()), name, arguments, library }
    }

    /// Whether MPI may go on touching the program's memory after it.
    pub fn outlasts_itself(&self) -> bool {
        const UNLISTED: [&[u8]; 6] = [b"win_", b"start", b"ineighbor_", b"ialltoallw", b"imrecv", b"file_i"];
        match self.procedure {
            Some(procedure) => procedure.is_nonblocking,
            None => UNLISTED.iter().any(|start| self.name.starts_with(start)),
        }
    }

    fn address(&self, place: usize) -> usize {
        self.arguments[place] as usize
    }

    fn element(&self, place: usize, index: i64) -> i32 {
        // SAFETY: MPI is about to read the same integer, or has written it.
        unsafe { (self.address(place) as *const i32).offset(index as isize).read_unaligned() }
    }

    fn number(&self, place: usize) -> i32 {
        self.element(place, 0)
    }

    fn request_count(&self, procedure: Procedure) -> i64 {
        procedure.find(0, b"n").map_or(1, |place| self.number(place).into())
    }

    pub fn requests(&self, procedure: Procedure) -> impl Iterator<Item = i32> {
        let places = procedure.find(0, b"q").into_iter();
        places.flat_map(move |place| (0..self.request_count(procedure)).map(move |index| self.element(place, index)))
    }

    pub fn new_request(&self) -> i32 {
        self.number(self.arguments.len() - 2)
    }

    /// Any argument may be an element of an array that is kept.
    pub fn touch_numbers(&self, table: &mut Table<impl Devices>, procedure: Procedure) {
        for place in 0..if table.is_empty() { 0 } else { self.arguments.len() } {
            let (size, access) = match procedure.letters.get(place) {
                Some(b'b' | b'B' | b'N' | b'd') => continue,
                Some(b'n' | b't' | b'r' | b'c' | b'i') => (INTEGER, Access::Read),
                Some(b's') => (STATUS, Access::Write),
                Some(b'S') => (STATUS * self.request_count(procedure), Access::Write),
                Some(b'q' | b'O') => (INTEGER * self.request_count(procedure), Access::Write),
                _ => (INTEGER, Access::Write),
            };
            table.touch(Span::at(self.address(place), size), access);
        }
    }

    /// Adds what the call sends and receives.
    pub fn list_buffers(
        &self,
        table: &mut Table<impl Devices>,
        procedure: Procedure,
        buffers: &mut Vec<(Span, Access)>,
    ) -> Option<()> {
        let Procedure { letters, pattern, .. } = procedure;
        let group = if pattern == Pattern::Plain { Group { size: 1, is_root: false } } else { self.group(procedure)? };
        for place in (0..letters.len()).filter(|&place| matches!(letters[place], b'b' | b'B')) {
            let is_received = letters[place] == b'B';
            let (is_for_each_rank, may_be_in_place) = match (pattern, is_received) {
                (Pattern::Gather, true) | (Pattern::Scatter, false) if !group.is_root => continue,
                (Pattern::Gather, false) | (Pattern::Scatter, true) => (false, group.is_root),
                (Pattern::AllGather, false) => (false, true),
                (Pattern::AllToAll, false) => (true, true),
                (Pattern::Plain | Pattern::Broadcast, _) => (false, false),
                _ => (true, false),
            };
            let (counts, ty) = (procedure.find(place, b"nN")?, procedure.find(place, b"t")?);
            if letters[counts] == b'n' && self.number(counts) <= 0 {
                continue;
            }
            // Beside `MPI_IN_PLACE` the type may be anything, and MPI stops at a question about a wrong one.
            let mut types = (0..letters.len()).filter(|&other| letters[other] == b't');
            if may_be_in_place && types.any(|other| self.number(other) != self.number(ty)) {
                return None;
            }
            let (first, end) = match letters[counts] {
                b'n' => (0, i64::from(self.number(counts)) * if is_for_each_rank { group.size } else { 1 }),
                _ => self.varying(table, counts, letters[counts + 1] == b'd', group.size)?,
            };
            let is_written = is_received && !(pattern == Pattern::Broadcast && group.is_root);
            let access = if is_written { Access::Write } else { Access::Read };
            buffers.extend(self.spans(self.address(place), ty, first, end)?.map(|span| (span, access)));
        }
        Some(())
    }

    /// The first element that an array of counts reaches, and the one after the last.
    fn varying(
        &self,
        table: &mut Table<impl Devices>,
        counts: usize,
        is_displaced: bool,
        ranks: i64,
    ) -> Option<(i64, i64)> {
        for place in counts..=counts + usize::from(is_displaced) {
            table.touch(
                Span::at(Some(self.address(place)).filter(|&address| address != 0)?, INTEGER * ranks),
                Access::Read,
            );
        }
        let count = |rank| i64::from(self.element(counts, rank));
        if !is_displaced {
            return Some((0, (0..ranks).map(count).sum()));
        }
        let parts = (0..ranks).filter(|&rank| count(rank) > 0).map(|rank| {
            let start = i64::from(self.element(counts + 1, rank));
            (start, start + count(rank))
        });
        Some(parts.reduce(|left, right| (left.0.min(right.0), left.1.max(right.1))).unwrap_or((0, 0)))
    }

    fn spans(&self, buffer: usize, ty: usize, first: i64, end: i64) -> Option<impl Iterator<Item = Span> + use<>> {
        let (queries, handle) = (self.library.0, [self.number(ty), 0]);
        let extent_by = |query: unsafe extern "C" fn(*const i32, *mut i64, *mut i64, *mut i64)| {
            let (mut start, mut extent, mut error) = (0, 0, UNSET);
            // SAFETY: MPI is about to use the same type. A library of wider integers finds room for them.
            unsafe { query(handle.as_ptr(), &mut start, &mut extent, &mut error) };
            answer(error).filter(|&code| code == 0).map(|_| (start, extent))
        };
        let ((_, stride), (offset, size)) =
            (extent_by(queries.type_get_extent?)?, extent_by(queries.type_get_true_extent?)?);
        let distance = first.checked_mul(stride)?.checked_add(offset)?;
        // With `MPI_BOTTOM` for a buffer, the type has the addresses.
        let bases = [Some(buffer), (offset != 0).then_some(0)].into_iter().flatten().filter(move |_| first < end);
        Some(bases.map(move |base| {
            Span::at(base.wrapping_add_signed(distance as isize), size).repeated(stride, (end - first - 1) as u64)
        }))
    }

    /// None for an intercommunicator.
    fn group(&self, procedure: Procedure) -> Option<Group> {
        let (queries, handle) = (self.library.0, [self.number(procedure.find(0, b"c")?), 0]);
        let ask = |query: unsafe extern "C" fn(*const i32, *mut i64, *mut i64)| {
            let (mut value, mut error) = (UNSET, UNSET);
            // SAFETY: MPI is about to use the same communicator. A library of wider integers finds room for them.
            unsafe { query(handle.as_ptr(), &mut value, &mut error) };
            answer(error).filter(|&code| code == 0).and(answer(value))
        };
        // A library that cannot tell has none.
        if queries.comm_test_inter.is_some_and(|query| ask(query) != Some(0)) {
            return None;
        }
        let root = procedure.find(0, b"r").map(|place| self.number(place));
        let is_root = root.is_some() && Some(ask(queries.comm_rank?)?) == root;
        Some(Group { size: ask(queries.comm_size?)?.into(), is_root })
    }
}

/// What a word holds before MPI writes an integer to it.
const UNSET: i64 = -1;

/// None if MPI has written all eight bytes: we then cannot read its arrays.
fn answer(word: i64) -> Option<i32> {
    (word >> 32 == UNSET).then_some(word as i32)
}

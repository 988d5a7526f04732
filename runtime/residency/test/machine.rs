//! A host with real memory, and devices that count references as libomptarget does.

use crate::{
    abi,
    device::{Devices, Operation, Piece},
    launch::Launch,
    maps::{Entry, Maps},
    span::Span,
    table::{Access, Table},
};
use std::slice;

pub const TO: i64 = abi::MAP_TO as i64;
pub const FROM: i64 = abi::MAP_FROM as i64;
pub const STAYS: i64 = TO | FROM | abi::MAP_MAY_STAY;
pub const READ: i64 = STAYS | abi::MAP_ONLY_READ;

pub fn bytes(span: Span) -> &'static mut [u8] {
    // SAFETY: each span of the tests lies in memory that is leaked or still alive, and no two threads share one.
    unsafe { slice::from_raw_parts_mut(span.start as *mut u8, span.len()) }
}

pub fn array(size: usize) -> Span {
    Span::at(vec![0_u8; size].leak().as_ptr() as usize, size as i64)
}

pub fn part(array: Span, start: usize, end: usize) -> Span {
    Span { start: array.start + start, end: array.start + end }
}

pub fn entry(span: Span, flags: i64) -> Entry {
    Entry { base: span.start, begin: span.start, size: span.len() as i64, flags, label: 0, position: Some(0) }
}

struct Mapping {
    piece: Piece,
    copy: Span,
    references: usize,
}

pub struct Model {
    mappings: Vec<Mapping>,
    pub capacity: usize,
    pub sent: usize,
    pub fetched: usize,
    pub copies: usize,
}

impl Model {
    fn mapping(&self, device: i32, span: Span) -> Option<usize> {
        self.mappings.iter().position(|known| known.piece.device == device && known.piece.span.overlaps(span))
    }

    /// The device's bytes for these of the host's.
    pub fn copy_of(&self, device: i32, span: Span) -> &'static mut [u8] {
        let known = &self.mappings[self.mapping(device, span).expect("the data should be present")];
        assert!(known.piece.span.contains(span), "the data should be wholly present");
        bytes(Span::at(known.copy.start + span.start - known.piece.span.start, span.len() as i64))
    }

    fn room(&self) -> usize {
        self.capacity - self.mappings.iter().map(|known| known.copy.len()).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.mappings.is_empty()
    }

    fn references(&self, piece: Piece) -> usize {
        self.mapping(piece.device, piece.span).map_or(0, |found| self.mappings[found].references)
    }
}

impl Devices for Model {
    fn run(&mut self, operation: Operation, pieces: &[Piece]) {
        for &piece in pieces {
            match (operation, self.mapping(piece.device, piece.span)) {
                (Operation::Enter, Some(found)) => self.mappings[found].references += 1,
                (Operation::Enter, None) => {
                    assert!(piece.span.len() <= self.room(), "the device is out of memory");
                    let copy = array(piece.span.len());
                    bytes(copy).fill(0xa5);
                    self.mappings.push(Mapping { piece, copy, references: 1 });
                }
                (Operation::Exit, found) => {
                    self.mappings[found.expect("an exit should find its data")].references -= 1;
                    self.mappings.retain(|known| known.references > 0);
                }
                (Operation::Send, _) => {
                    self.copy_of(piece.device, piece.span).copy_from_slice(bytes(piece.span));
                    (self.sent, self.copies) = (self.sent + piece.span.len(), self.copies + 1);
                }
                (Operation::Fetch, _) => {
                    bytes(piece.span).copy_from_slice(self.copy_of(piece.device, piece.span));
                    (self.fetched, self.copies) = (self.fetched + piece.span.len(), self.copies + 1);
                }
            }
        }
    }

    fn is_present(&mut self, device: i32, address: usize) -> bool {
        self.find(device, address).is_some()
    }

    fn find(&mut self, device: i32, address: usize) -> Option<usize> {
        let byte = Span::at(address, 1);
        self.mapping(device, byte).map(|_| self.copy_of(device, byte).as_ptr() as usize)
    }

    fn allocate(&mut self, _: i32, size: usize) -> Option<usize> {
        (size <= self.room()).then(|| array(size).start)
    }

    fn free(&mut self, _: i32, _: usize) {}

    fn associate(&mut self, piece: Piece, address: usize) {
        assert_eq!(self.references(piece), 0, "the data should be absent");
        self.mappings.push(Mapping { piece, copy: Span::at(address, piece.span.len() as i64), references: 1 });
    }

    fn disassociate(&mut self, piece: Piece) {
        self.run(Operation::Exit, &[piece]);
    }
}

pub struct Machine {
    pub table: Table<Model>,
    pub device: i32,
    pub takes_part: bool,
    pub overwritten: Vec<Span>,
    pub messages: Vec<Span>,
}

impl Machine {
    pub fn new() -> Self {
        let model = Model { mappings: Vec::new(), capacity: usize::MAX, sent: 0, fetched: 0, copies: 0 };
        let mut table = Table::new(model);
        table.is_checked = true;
        Self { table, device: 0, takes_part: true, overwritten: Vec::new(), messages: Vec::new() }
    }

    /// The bytes sent and fetched so far.
    pub fn moved(&self) -> (usize, usize) {
        (self.table.devices.sent, self.table.devices.fetched)
    }

    pub fn maps(&mut self, entries: &[Entry]) -> Maps {
        Maps::of(entries.to_vec(), |address| self.table.devices.is_present(self.device, address))
    }

    /// `kernel` gets the device's bytes of each entry that has data.
    pub fn launch(&mut self, entries: &[Entry], kernel: impl FnOnce(&mut [&mut [u8]])) {
        let (device, maps) = (self.device, self.maps(entries));
        let launch =
            Launch { device, takes_part: self.takes_part, overwritten: &self.overwritten, messages: &self.messages };
        let started = self.table.start(&launch, maps);

        let model = &mut self.table.devices;
        for (one, address) in &started.served {
            assert_eq!(model.find(device, one.span.start), Some(*address));
        }
        let has_data =
            |entry: &&Entry| entry.flags & (abi::MAP_ATTACH | abi::MAP_PRIVATE) as i64 == 0 && entry.size > 0;
        let piece = |entry: &Entry| (Piece { device, span: Span::at(entry.begin, entry.size), label: 0 }, entry.flags);
        let pieces: Vec<_> = entries.iter().filter(has_data).map(piece).collect();
        let copies = |model: &Model, piece, flags: i64, direction: i64| {
            flags & direction != 0 && (model.references(piece) == 1 || flags & abi::MAP_ALWAYS as i64 != 0)
        };
        for &(piece, flags) in &pieces {
            model.run(Operation::Enter, &[piece]);
            if copies(model, piece, flags, TO) {
                model.run(Operation::Send, &[piece]);
            }
        }
        kernel(&mut pieces.iter().map(|(piece, _)| model.copy_of(device, piece.span)).collect::<Vec<_>>());
        for &(piece, flags) in pieces.iter().rev() {
            if copies(model, piece, flags, FROM) {
                model.run(Operation::Fetch, &[piece]);
            }
            model.run(Operation::Exit, &[piece]);
        }
        self.table.finish(&started, true);
    }

    /// Adds 1 to each byte on the device.
    pub fn bump(&mut self, span: Span) {
        self.launch(&[entry(span, STAYS)], |data| data[0].iter_mut().for_each(|byte| *byte = byte.wrapping_add(1)));
    }

    pub fn read(&mut self, span: Span) -> &'static [u8] {
        self.table.touch(span, Access::Read);
        bytes(span)
    }

    pub fn fill(&mut self, span: Span, value: u8) {
        self.table.touch(span, Access::Overwrite);
        bytes(span).fill(value);
    }
}

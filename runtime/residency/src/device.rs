//! What the runtime needs of libomptarget.

use crate::span::Span;

/// The address of the string by which libomptarget's messages and our profile name a map, or 0.
pub type Label = usize;

/// Bytes of the host's that have, or are to have, a copy on the device of that number.
#[derive(Clone, Copy)]
pub struct Piece {
    pub device: i32,
    pub span: Span,
    pub label: Label,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    /// Takes a reference. If any part of the piece is present, it is a reference to that.
    Enter,
    Exit,
    Send,
    Fetch,
}

pub trait Devices {
    fn run(&mut self, operation: Operation, pieces: &[Piece]);
    fn is_present(&mut self, device: i32, address: usize) -> bool;
    /// The address of the device's copy of a byte.
    fn find(&mut self, device: i32, address: usize) -> Option<usize>;
    /// None if the device has no room.
    fn allocate(&mut self, device: i32, size: usize) -> Option<usize>;
    fn free(&mut self, device: i32, address: usize);
    /// Makes allocated memory the copy of an absent piece, which no map can then remove.
    fn associate(&mut self, piece: Piece, address: usize);
    fn disassociate(&mut self, piece: Piece);
}

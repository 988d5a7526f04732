//! The checking mode, in which an access that the host has not told of fails.
//!
//! The host's copy of what is newer on the device is filled with poison, and its whole pages are protected. A write to
//! any other byte that is not the host's is found when the block is next used.

use crate::{block::Block, system};
use core::slice;

/// It makes a real a NaN, and an integer -1.
const POISON: u8 = 0xff;

pub fn cover(block: &mut Block) {
    // A launch may map several parts of one block.
    block.newer_on_device.pieces().iter().for_each(|&stale| system::protect(stale, false));
    for &stale in block.newer_on_device.pieces() {
        // SAFETY: the program has mapped these bytes, and has not told of their end. It is not to read them now.
        unsafe { (stale.start as *mut u8).write_bytes(POISON, stale.len()) };
    }
    let mut expected = core::mem::take(&mut block.expected);
    expected.clear();
    watched(block).for_each(|bytes| expected.extend_from_slice(bytes));
    block.expected = expected;
    block.newer_on_device.pieces().iter().for_each(|&stale| system::protect(stale, true));
}

/// Must come before any change to a block that is covered.
pub fn uncover(block: &Block) {
    block.newer_on_device.pieces().iter().for_each(|&stale| system::protect(stale, false));
    let mut expected = &block.expected[..];
    for bytes in watched(block) {
        match expected.strip_prefix(bytes) {
            Some(rest) => expected = rest,
            None => system::fail(c"the host has written to data that is kept on the device, and has not told of it"),
        }
    }
}

/// The bytes of the block that are not the host's to write to.
fn watched(block: &Block) -> impl Iterator<Item = &[u8]> {
    // SAFETY: the program has mapped these bytes, and has not told of their end.
    block.newer_on_host.gaps(block.span).map(|gap| unsafe { slice::from_raw_parts(gap.start as *const u8, gap.len()) })
}

//! The private copies of variables in an `EQUIVALENCE`.
//!
//! flang gives their privatizers the type of a pointer, so the copy has 8 bytes whatever it must hold.
//! The true type is left only in the privatizer's name, as in `_QFEw_private_ptr_3x2xf64`.

use super::{Repairer, private_name};
use crate::{diagnostic::Diagnostic, kernel_plan::Change};
use dialects::{
    llvm::Extent,
    omp::{self, Privatizer},
};

const MARKER: &str = "private_ptr_";

pub fn is_equivalenced(symbol: &str) -> bool {
    symbol.starts_with("_Q") && symbol.contains(MARKER)
}

/// Gives their true size to the privatizers of the target and of the constructs in it.
pub fn resize(repairer: &mut Repairer) {
    let (program, target) = (repairer.program, repairer.target);
    for construct in std::iter::once(target.op()).chain(target.op().descendants()) {
        for (_, _, symbol) in omp::private_arguments(construct) {
            let is_too_small = |privatizer: &Privatizer| is_equivalenced(symbol) && privatizer.ty().is_pointer();
            let Some(privatizer) = program.privatizer(symbol).filter(is_too_small) else { continue };
            let name = private_name(symbol);
            let change = extent_in_name(symbol).or_else(|| mapped_extent(repairer, privatizer)).and_then(|extent| {
                let count = (extent.size / extent.alignment).try_into().ok()?;
                Some(Change::Resize { privatizer: symbol.to_owned(), count, width: extent.alignment as u32 * 8 })
            });
            match change {
                Some(change) => _ = repairer.change(name, change, "its private copy has the variable's size"),
                None => {
                    let text = format!("flang gives the private copy of '{name}' 8 bytes, which it may overrun");
                    let help = "flang does this to a record in an EQUIVALENCE; privatize a plain variable";
                    repairer.log.say(Diagnostic::warning(construct.location(), text).help(help));
                }
            }
        }
    }
}

/// A kernel takes all maps of one address from the first, and the runtime refuses maps that overlap
/// in part. So the original is copied out of the storage that it shares.
pub fn separate(repairer: &mut Repairer, position: usize) {
    let private = repairer.target.privates()[position];
    let has_true_type = repairer.program.privatizer(private.symbol).is_some_and(|one| !one.ty().is_pointer());
    if is_equivalenced(private.symbol) && has_true_type && private.map_index.is_some() {
        let what = "passed apart from the rest of its equivalence";
        repairer.change(private_name(private.symbol), Change::Separate { private: position }, what);
    }
}

/// The name ends in extents, an element such as `f64` or `c8`, and a string's length, joined by `x`.
fn extent_in_name(symbol: &str) -> Option<Extent> {
    let (mut count, mut element) = (1_u64, None);
    for part in symbol.rsplit_once(MARKER)?.1.split('x') {
        if let Ok(length) = part.parse() {
            count = count.checked_mul(length)?;
            continue;
        }
        let (kind, bits) = part.split_at(part.find(|letter: char| letter.is_ascii_digit())?);
        let bytes = bits.parse::<u8>().ok()?.div_ceil(8).next_power_of_two();
        match kind {
            "i" | "u" | "l" | "f" | "bf" | "c" => {}
            "z" => count = count.checked_mul(2)?,
            _ => return None,
        }
        element = Some(u64::from(bytes));
    }
    Some(Extent { size: count.checked_mul(element?)?, alignment: element? })
}

/// A firstprivate original has a map, which knows the size of a record.
fn mapped_extent<'m>(repairer: &Repairer<'_, '_, 'm>, privatizer: Privatizer<'m>) -> Option<Extent> {
    let original = &repairer.list.groups.iter().find(|group| group.privatizers.contains(&privatizer))?.parent;
    let alignment = repairer.program.layout.extent(original.info.var_type())?.alignment;
    Some(Extent { size: original.size(repairer.program)?, alignment })
}

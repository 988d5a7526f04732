//! Asks the linker whether a variable of another file is `declare target`.
//!
//! The variable's own object then defines an offload entry for it, whichever flang has compiled that. A weak reference
//! finds the entry in the program or in a shared library, and is null if there is none.

use crate::program::Program;
use dialects::{
    ir::{Builder, Value},
    llvm::Global,
};

/// Whether the global may be `declare target`, though flang has given a kernel a copy.
pub fn may_be_declared(global: Global) -> bool {
    !global.is_constant() && (global.is_declare_target() || !global.is_defined_here())
}

pub fn is_declared<'m>(program: &mut Program<'m>, builder: Builder<'_, 'm>, global: Global<'m>) -> Value<'m> {
    if global.is_declare_target() {
        return builder.constant(1, 1);
    }
    // The second is that of a `link` clause.
    let [plain, linked] = ["", "_decl_tgt_ref_ptr"].map(|suffix| {
        let entry = format!(".offloading.entry.{}{suffix}", global.name());
        if program.symbols.get(&entry).is_none() {
            program
                .symbols
                .insert(builder.rewriter().at_module_end(global.op().location()).weak_reference(&entry).op());
        }
        builder.is_null(builder.address_of(&entry))
    });
    builder.equal(builder.bit_and(plain, linked), builder.constant(1, 0))
}

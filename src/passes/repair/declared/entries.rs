//! Asks the linker whether a variable of another file is `declare target`.
//!
//! The variable's own object then defines an offload entry for it, whichever flang has compiled that. A weak reference
//! finds the entry in the program or in a shared library, and is null if there is none.

use crate::program::Program;
use dialects::{
    ir::{Builder, Rewriter, Value},
    llvm::Global,
    omp,
};

/// What LLVM adds to the name of a `link` variable, for that of the pointer to it. That has the entry.
const LINK_POINTER: &str = "_decl_tgt_ref_ptr";

/// Whether the global may be `declare target`, though flang has given a kernel a copy.
pub fn may_be_declared(global: Global) -> bool {
    !global.is_constant() && (global.is_declare_target() || !global.is_defined_here())
}

fn entry_of(global: Global, suffix: &str) -> String {
    format!(".offloading.entry.{}{suffix}", global.name())
}

/// Whether the module leaves other files no sign that this variable of its own is `declare target`.
pub fn lacks_entry(program: &Program, global: Global) -> bool {
    let has_device = omp::has_offload_targets(program.module) || omp::is_device_module(program.module);
    !has_device && program.symbols.get(&entry_of(global, "")).is_none()
}

/// With no device, LLVM makes no entries. Any symbol of that name will do.
pub fn define_entry<'m>(rewriter: &Rewriter<'m>, global: Global<'m>) {
    let symbols = rewriter.at_module_end(global.op().location());
    symbols.integer_constant(&entry_of(global, ""), rewriter.integer_type(8), 0).make_weak(rewriter);
}

pub fn is_declared<'m>(program: &mut Program<'m>, builder: Builder<'_, 'm>, global: Global<'m>) -> Value<'m> {
    if global.is_declare_target() {
        return builder.constant(1, 1);
    }
    let [plain, linked] = ["", LINK_POINTER]
        .map(|suffix| builder.is_null(weak_address(program, builder, global, &entry_of(global, suffix))));
    builder.equal(builder.bit_and(plain, linked), builder.constant(1, 0))
}

/// The address of the pointer to a `link` variable, and for any other, of a null pointer.
pub fn link_pointer<'m>(program: &mut Program<'m>, builder: Builder<'_, 'm>, global: Global<'m>) -> Value<'m> {
    let pointer = weak_address(program, builder, global, &[global.name(), LINK_POINTER].concat());
    // A deferred construct reads it later. A kernel's parameters must have different addresses.
    let name = program.symbols.fresh_name("offload_opt.no_link");
    let symbols = builder.rewriter().at_module_end(global.op().location());
    program.symbols.insert(symbols.zeroed_variable(&name, pointer.ty()).op());
    builder.select(builder.is_null(pointer), builder.address_of(&name), pointer)
}

/// Defines the pointer to this file's `link` variable as LLVM would, so that our code can name it. LLVM adds its entry.
pub fn define_link_pointer<'m>(program: &mut Program<'m>, rewriter: &Rewriter<'m>, global: Global<'m>) {
    let name = [global.name(), LINK_POINTER].concat();
    if program.symbols.get(&name).is_none() {
        let pointer = rewriter.at_module_end(global.op().location()).pointer_variable(&name, global.name());
        pointer.make_weak(rewriter);
        program.symbols.insert(pointer.op());
    }
}

fn weak_address<'m>(program: &mut Program<'m>, builder: Builder<'_, 'm>, beside: Global<'m>, name: &str) -> Value<'m> {
    if program.symbols.get(name).is_none() {
        program.symbols.insert(builder.rewriter().at_module_end(beside.op().location()).weak_reference(name).op());
    }
    builder.address_of(name)
}

//! Where flang keeps the names of Fortran's variables and procedures.

use dialects::{
    ir::{Op, Rewriter, Type, Value},
    llvm::{Alloca, Function},
    omp::{MapInfo, Target},
};

/// The variable in the symbol of a global, such as `_QFmainEtable`.
pub fn variable_in_symbol(symbol: &str) -> Option<&str> {
    Some(symbol.strip_prefix("_Q")?.split_once('E')?.1)
}

/// The variable in the symbol of a privatizer, such as `_QFmainEtable_private_i32`.
pub fn variable_of_privatizer(symbol: &str) -> Option<&str> {
    Some(privatizer_parts(symbol)?.0)
}

/// How that symbol spells the variable's type, as in `box_heap_Uxf64`.
pub fn type_of_privatizer(symbol: &str) -> Option<&str> {
    privatizer_parts(symbol)?.1
}

/// The variable's name may hold any word, and so may that of a derived type, which comes last and is cut off.
fn privatizer_parts(symbol: &str) -> Option<(&str, Option<&str>)> {
    let name = variable_in_symbol(symbol)?.split("_Q").next()?;
    let splits = ["_firstprivate_", "_private_"].into_iter().filter_map(|kind| name.rsplit_once(kind));
    Some(splits.max_by_key(|(variable, _)| variable.len()).map_or((name, None), |(variable, ty)| (variable, Some(ty))))
}

const LOCAL_NAME: &str = "bindc_name";

/// Makes the analyses take a slot in the frame for the variable `name`.
pub fn name_slot<'m>(rewriter: &Rewriter<'m>, slot: Value<'m>, name: &str) {
    rewriter.mark_with_text(slot.definition().expect("a slot is an alloca"), LOCAL_NAME, name);
}

/// The variable that a frame holds here. flang's temporaries have no name, or one with a dot.
pub fn local_variable(alloca: Alloca<'_>) -> Option<&str> {
    alloca.op().string(LOCAL_NAME).filter(|name| !name.is_empty() && !name.starts_with('.'))
}

/// Whether `address` is that of one object which the compiler, not the user, put on the stack.
pub fn is_temporary(address: Value) -> bool {
    Alloca::defining(address).is_some_and(|alloca| local_variable(alloca).is_none() && alloca.single_type().is_some())
}

/// Whether this is the main program, whose return ends the process.
pub fn is_main_program(function: Function) -> bool {
    function.name() == "_QQmain"
}

/// The symbol of the procedure that contains an internal procedure.
pub fn host_procedure(function: Function<'_>) -> Option<&str> {
    function.op().string("fir.host_symbol")
}

/// Whether the operation is of an earlier stage of flang than the one that we take.
pub fn is_fir(op: Op) -> bool {
    op.name().starts_with("fir.") || op.name().starts_with("hlfir.")
}

/// flang's own name for a procedure. An external one has another for the linker.
pub fn procedure_name(function: Function<'_>) -> &str {
    function.op().string("fir.internal_name").unwrap_or(function.name())
}

/// The procedure's name in the source, as `step` of `_QMsolverPstep`.
pub fn source_name(function: Function<'_>) -> &str {
    let name = procedure_name(function);
    name.strip_prefix("_Q").and_then(|rest| rest.rsplit('P').next()).unwrap_or(name)
}

const ADDED: &str = ".implicit_map";

/// Whether flang, and no clause, has listed the component that a map of this name is for.
pub fn is_added_component(name: &str) -> bool {
    name.ends_with(ADDED)
}

/// Whether this is `type(c_ptr)`.
pub fn is_c_pointer(ty: Type) -> bool {
    ty.structure_name() == Some("_QM__fortran_builtinsT__builtin_c_ptr")
}

/// The name of a map, without that mark.
pub fn as_written(name: &str) -> &str {
    name.strip_suffix(ADDED).unwrap_or(name)
}

/// The name of a map as the user knows it. Those of a `do concurrent` are symbols.
pub fn without_symbol(name: &str) -> &str {
    variable_in_symbol(name).unwrap_or(name)
}

/// Whether flang has made the target of a `do concurrent`. Only there are maps, such as its index's, named by symbols.
pub fn is_do_concurrent(target: Target) -> bool {
    let maps = target.construct().map_operands().into_iter().filter_map(MapInfo::defining);
    maps.filter_map(MapInfo::name).any(|name| variable_in_symbol(name).is_some())
}

/// The variable, if this map of a `do concurrent` copies one. The symbol of one with `bind(c)` is its label.
pub fn scalar_of_do_concurrent(info: MapInfo<'_>) -> Option<&str> {
    let symbol = info.name().filter(|name| info.is_by_copy() && !name.is_empty())?;
    variable_in_symbol(symbol).or(Some(symbol))
}

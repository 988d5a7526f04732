//! Gaps in reading IR.

use super::{native, text};
use melior::{
    Context, ContextRef,
    ir::{
        Attribute, AttributeLike, BlockRef, Identifier, OperationRef, RegionLike, RegionRef, Type, TypeLike, Value,
        ValueLike,
        attribute::{FlatSymbolRefAttribute, StringAttribute},
        block::BlockArgument,
    },
};
use mlir_sys::*;

/// melior's constructors want a `&Context`, and IR gives only a `ContextRef`. The result points into
/// `context`: pass it straight to a constructor.
pub fn borrow_context<'m>(context: &ContextRef<'m>) -> &'m Context {
    unsafe { context.to_ref() }
}

/// melior's `as_str` panics on an empty string, and checks UTF-8 each time.
pub fn identifier_bytes(identifier: Identifier<'_>) -> &[u8] {
    unsafe { text::borrow(mlirIdentifierStr(identifier.to_raw())) }
}

/// melior cannot take the type of an LLVM function apart. `ty` must be one.
pub fn function_result(ty: Type<'_>) -> Type<'_> {
    unsafe { Type::from_raw(mlirLLVMFunctionTypeGetReturnType(ty.to_raw())) }
}

/// melior's `value` panics on a string that is empty or not UTF-8.
pub fn string_bytes(string: StringAttribute<'_>) -> &[u8] {
    unsafe { text::borrow(mlirStringAttrGetValue(string.to_raw())) }
}

/// As [`string_bytes`].
pub fn symbol_bytes(symbol: FlatSymbolRefAttribute<'_>) -> &[u8] {
    unsafe { text::borrow(mlirFlatSymbolRefAttrGetValue(symbol.to_raw())) }
}

/// melior's `Display` has the faults of its `as_str`.
pub fn print_attribute(attribute: Attribute) -> String {
    text::capture(|callback, user| unsafe { mlirAttributePrint(attribute.to_raw(), callback, user) }).1
}

/// As [`print_attribute`].
pub fn print_type(ty: Type) -> String {
    text::capture(|callback, user| unsafe { mlirTypePrint(ty.to_raw(), callback, user) }).1
}

/// melior allocates an error for each attribute that is absent, and most that we ask for are.
pub fn attribute<'m>(op: OperationRef<'m, 'm>, name: &str) -> Option<Attribute<'m>> {
    unsafe { Attribute::from_option_raw(mlirOperationGetAttributeByName(op.to_raw(), text::lend(name))) }
}

/// melior's `previous_in_block` is a `todo!()`. The operation must be in a block.
pub fn previous<'m>(op: OperationRef<'m, 'm>) -> Option<OperationRef<'m, 'm>> {
    unsafe { OperationRef::from_option_raw(native::offloadPreviousInBlock(op.to_raw())) }
}

/// melior's `owner` lives only as long as the borrow of the argument.
pub fn argument_owner<'m>(argument: BlockArgument<'m, 'm>) -> BlockRef<'m, 'm> {
    unsafe { BlockRef::from_raw(argument.owner().to_raw()) }
}

/// The C API finds the operation of a region only through a block, and a region may have none.
pub fn region_parent<'m>(region: RegionRef<'m, 'm>) -> OperationRef<'m, 'm> {
    unsafe { OperationRef::from_raw(native::offloadRegionParent(region.to_raw())) }
}

/// melior has no use lists. Each item is a user, and the number of its operand. No edit may come between items.
pub fn uses<'m>(value: Value<'m, 'm>) -> impl Iterator<Item = (OperationRef<'m, 'm>, usize)> {
    let real = |operand: MlirOpOperand| (!operand.ptr.is_null()).then_some(operand);
    let first = real(unsafe { mlirValueGetFirstUse(value.to_raw()) });
    let operands = std::iter::successors(first, move |&operand| real(unsafe { mlirOpOperandGetNextUse(operand) }));
    operands.map(|operand| unsafe {
        (OperationRef::from_raw(mlirOpOperandGetOwner(operand)), mlirOpOperandGetOperandNumber(operand) as usize)
    })
}

/// The C API knows nothing of effects.
pub fn is_memory_effect_free(op: OperationRef) -> bool {
    unsafe { native::offloadIsMemoryEffectFree(op.to_raw()) }
}

/// The C API compares operations and regions by identity alone.
pub fn are_alike(left: OperationRef, right: OperationRef) -> bool {
    unsafe { native::offloadOperationsAlike(left.to_raw(), right.to_raw()) }
}

/// As [`are_alike`].
pub fn are_equivalent(left: RegionRef, right: RegionRef) -> bool {
    unsafe { native::offloadRegionsEquivalent(left.to_raw(), right.to_raw()) }
}

/// The hash that goes with [`are_equivalent`].
pub fn region_hash(region: RegionRef) -> usize {
    unsafe { native::offloadRegionHash(region.to_raw()) }
}

/// melior builds LLVM's types, but cannot take them apart. None for a type that is no pointer.
pub fn address_space(ty: Type) -> Option<u32> {
    ty.is_llvm_pointer_type().then(|| unsafe { mlirLLVMPointerTypeGetAddressSpace(ty.to_raw()) })
}

/// As [`address_space`]; nor can the C API tell an array, or its length.
pub fn array_parts(ty: Type<'_>) -> Option<(u64, Type<'_>)> {
    let length = u64::try_from(unsafe { native::offloadArrayLength(ty.to_raw()) }).ok()?;
    Some((length, unsafe { Type::from_raw(mlirLLVMArrayTypeGetElementType(ty.to_raw())) }))
}

/// melior has no type for a real.
pub fn real_width(ty: Type<'_>) -> Option<u32> {
    unsafe { mlirTypeIsAFloat(ty.to_raw()).then(|| mlirFloatTypeGetWidth(ty.to_raw())) }
}

/// As [`address_space`]. None for all but a structure that has a body.
pub fn fields(ty: Type<'_>) -> Option<impl Iterator<Item = Type<'_>>> {
    let raw = ty.to_raw();
    if !ty.is_llvm_struct_type() || unsafe { mlirLLVMStructTypeIsOpaque(raw) } {
        return None;
    }
    let count = unsafe { mlirLLVMStructTypeGetNumElementTypes(raw) };
    Some((0..count).map(move |index| unsafe { Type::from_raw(mlirLLVMStructTypeGetElementType(raw, index)) }))
}

/// As [`address_space`].
pub fn is_named_structure(ty: Type) -> bool {
    ty.is_llvm_struct_type() && !unsafe { mlirLLVMStructTypeIsLiteral(ty.to_raw()) }
}

/// As [`address_space`].
pub fn structure_name(ty: Type<'_>) -> Option<&[u8]> {
    is_named_structure(ty).then(|| unsafe { text::borrow(mlirLLVMStructTypeGetIdentifier(ty.to_raw())) })
}

/// The C API has no TBAA attributes. Empty for an attribute that is no tag.
pub fn alias_tag_name(tag: Attribute<'_>) -> &[u8] {
    unsafe { text::borrow(native::offloadAliasTagName(tag.to_raw())) }
}

/// As [`alias_tag_name`]. None unless the tag's type lies below one other.
pub fn wider_alias_tag(tag: Attribute<'_>) -> Option<Attribute<'_>> {
    unsafe { Attribute::from_option_raw(native::offloadWiderAliasTag(tag.to_raw())) }
}

/// The C API has no `omp` attributes. 0 for an attribute of another kind.
pub fn map_flag_bits(attribute: Attribute) -> u32 {
    unsafe { native::offloadMapFlagBits(attribute.to_raw()) }
}

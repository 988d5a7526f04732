//! What an operation inside a function does with memory and control.

use super::Layout;
use crate::{
    gaps,
    ir::{Attribute, Block, Op, Rewriter, Type, Value, view},
    schema::{attr, op, spelling},
};

/// Operations of every dialect fall into one of these kinds.
#[derive(Clone, Copy, Debug)]
pub enum Instruction<'m> {
    Alloca(Alloca<'m>),
    /// The address of the global or function with this name.
    AddressOf(&'m str),
    Gep(Gep<'m>),
    /// The same address under another type.
    PointerCast(Value<'m>),
    PointerToInteger(Value<'m>),
    IntegerToPointer(Value<'m>),
    /// A load that is neither atomic nor volatile.
    Load {
        address: Value<'m>,
    },
    /// A store that is neither atomic nor volatile.
    Store {
        value: Value<'m>,
        address: Value<'m>,
    },
    /// `memcpy` or `memmove`, not volatile.
    Copy {
        to: Value<'m>,
        from: Value<'m>,
        length: Value<'m>,
    },
    /// `memset`, not volatile.
    Fill {
        to: Value<'m>,
        length: Value<'m>,
    },
    Call(Call<'m>),
    /// Information for debuggers. It emits no code.
    Debug,
    Compare,
    Branch,
    Return,
    Unreachable,
    /// Any other operation without regions that computes results and does nothing else.
    Pure,
    /// It may do anything.
    Other,
}

impl<'m> Instruction<'m> {
    pub fn of(op: Op<'m>) -> Self {
        let plain_access =
            || !op.is_marked(attr::VOLATILE) && op.attribute(attr::ORDERING).is_none_or(|order| !order.is_true());
        let plain_block = || op.attribute(attr::IS_VOLATILE).is_none_or(|flag| !flag.is_true());
        match op.name_bytes() {
            op::LLVM_MLIR_CONSTANT | op::LLVM_INSERTVALUE => Self::Pure,
            op::LLVM_ALLOCA => Self::Alloca(Alloca(op)),
            op::LLVM_MLIR_ADDRESSOF => op.string(attr::GLOBAL_NAME).map_or(Self::Other, Self::AddressOf),
            op::LLVM_GETELEMENTPTR => Self::Gep(Gep(op)),
            op::LLVM_ADDRSPACECAST | op::LLVM_BITCAST if op.operand(0).ty().is_pointer() => {
                Self::PointerCast(op.operand(0))
            }
            op::LLVM_PTRTOINT => Self::PointerToInteger(op.operand(0)),
            op::LLVM_INTTOPTR => Self::IntegerToPointer(op.operand(0)),
            op::LLVM_LOAD if plain_access() => Self::Load { address: op.operand(0) },
            op::LLVM_STORE if plain_access() => Self::Store { value: op.operand(0), address: op.operand(1) },
            op::LLVM_INTR_MEMCPY | op::LLVM_INTR_MEMMOVE if plain_block() => {
                Self::Copy { to: op.operand(0), from: op.operand(1), length: op.operand(2) }
            }
            op::LLVM_INTR_MEMSET if plain_block() => Self::Fill { to: op.operand(0), length: op.operand(2) },
            op::LLVM_CALL => Self::Call(Call(op)),
            // flang converts reals to integers so. MLIR knows nothing of what such a call does.
            op::LLVM_CALL_INTRINSIC
                if matches!(op.string(attr::INTRIN), Some("llvm.fptosi.sat" | "llvm.fptoui.sat")) =>
            {
                Self::Pure
            }
            op::LLVM_INTR_DBG_DECLARE | op::LLVM_INTR_DBG_VALUE | op::LLVM_INTR_DBG_LABEL => Self::Debug,
            op::LLVM_ICMP => Self::Compare,
            op::OMP_MAP_INFO | op::OMP_MAP_BOUNDS => Self::Other,
            op::LLVM_BR | op::LLVM_COND_BR | op::LLVM_SWITCH => Self::Branch,
            op::LLVM_RETURN => Self::Return,
            op::LLVM_UNREACHABLE => Self::Unreachable,
            _ if !op.has_regions()
                && op.results().next().is_some()
                && op.block().is_some()
                && gaps::is_memory_effect_free(op.0) =>
            {
                Self::Pure
            }
            _ => Self::Other,
        }
    }

    /// What defines `value`. A block argument is [`Other`](Self::Other).
    pub fn defining(value: Value<'m>) -> Self {
        value.definition().map_or(Self::Other, Self::of)
    }

    /// Whether the results depend on the operands alone, and nothing else happens.
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Self::AddressOf(_)
                | Self::Gep(_)
                | Self::PointerCast(_)
                | Self::PointerToInteger(_)
                | Self::IntegerToPointer(_)
                | Self::Compare
                | Self::Pure
        )
    }
}

impl<'m> Op<'m> {
    /// Whether this is an `llvm.call` or any other operation that runs a function.
    pub fn is_any_call(self) -> bool {
        matches!(self.name_bytes(), op::LLVM_CALL | op::LLVM_INVOKE | op::FUNC_CALL | op::FUNC_CALL_INDIRECT)
    }

    /// The `exp` of `llvm.intr.exp`.
    pub fn intrinsic_name(self) -> Option<&'m str> {
        self.name().strip_prefix("llvm.intr.")
    }

    /// Whether this marks the top of the stack, or goes back to such a mark.
    pub fn is_stack_mark(self) -> bool {
        matches!(self.name_bytes(), op::LLVM_INTR_STACKSAVE | op::LLVM_INTR_STACKRESTORE)
    }

    /// The condition of a two-way branch. Its first successor is taken when that is true.
    pub fn branch_condition(self) -> Option<Value<'m>> {
        self.is(op::LLVM_COND_BR).then(|| self.operand(0))
    }

    /// For an [`Instruction::Branch`], each value that it passes on, with the argument that takes it.
    pub fn branch_arguments(self) -> impl Iterator<Item = (Value<'m>, Value<'m>)> {
        let selectors = usize::from(!self.is(op::LLVM_BR));
        self.operands().skip(selectors).zip(self.successors().flat_map(Block::arguments))
    }

    /// Whether an access says which other accesses it cannot alias, by their types.
    pub fn has_alias_tags(self) -> bool {
        self.is_marked(attr::TBAA)
    }

    /// Whether one of those types has this name.
    pub fn has_alias_tag(self, name: &str) -> bool {
        self.alias_tags().any(|tag| gaps::alias_tag_name(tag.0) == name.as_bytes())
    }

    fn alias_tags(self) -> impl Iterator<Item = Attribute<'m>> {
        self.attribute(attr::TBAA).into_iter().flat_map(Attribute::elements)
    }

    /// Whether the result is one of two operands, as a third decides.
    pub fn is_selection(self) -> bool {
        self.is(op::LLVM_SELECT)
    }

    /// Whether the result has no bit set.
    pub fn is_zeroed(self) -> bool {
        self.is(op::LLVM_MLIR_ZERO)
    }

    /// The position that an `llvm.extractvalue` reads.
    pub fn extracted_position(self) -> Option<Vec<i64>> {
        let position = self.is(op::LLVM_EXTRACTVALUE).then(|| self.attribute(attr::POSITION))??;
        Some(position.dense_elements().collect())
    }

    /// The aggregate, the value and the position of an `llvm.insertvalue`.
    pub fn as_insertion(self) -> Option<(Value<'m>, Value<'m>, Vec<i64>)> {
        let position = self.is(op::LLVM_INSERTVALUE).then(|| self.attribute(attr::POSITION))??;
        Some((self.operand(0), self.operand(1), position.dense_elements().collect()))
    }
}

impl<'m> Rewriter<'m> {
    pub fn remove_alias_tags(&self, access: Op<'m>) {
        self.remove_attribute(access, attr::TBAA);
    }

    /// Gives the access the types above its own, so that it may alias their other descendants too.
    pub fn widen_alias_tags(&self, access: Op<'m>) {
        let wider: Option<Vec<_>> =
            access.alias_tags().map(|tag| gaps::wider_alias_tag(tag.0).map(Attribute)).collect();
        match wider {
            Some(tags) => self.set_attribute(access, attr::TBAA, self.array(tags)),
            None => self.remove_alias_tags(access),
        }
    }
}

/// The pointer, if `condition` is true exactly when its address is zero.
pub fn tested_for_null(condition: Value) -> Option<Value> {
    compared_with_null(condition, spelling::EQUAL)
}

/// The pointer, if `condition` is true exactly when its address is not zero.
pub fn tested_for_address(condition: Value) -> Option<Value> {
    compared_with_null(condition, spelling::NOT_EQUAL)
}

fn compared_with_null(condition: Value, predicate: i64) -> Option<Value> {
    let is_test = |op: &Op| {
        op.is(op::LLVM_ICMP) && op.attribute(attr::PREDICATE).and_then(|kind| kind.as_integer()) == Some(predicate)
    };
    let test = condition.definition().filter(is_test)?;
    match (Instruction::defining(test.operand(0)), constant_integer(test.operand(1))) {
        (Instruction::PointerToInteger(pointer), Some(0)) => Some(pointer),
        _ => None,
    }
}

/// The value of an integer that is a constant, or simple arithmetic on constants.
pub fn constant_integer(value: Value) -> Option<i64> {
    fn evaluate(value: Value, depth: u32) -> Option<i64> {
        let op = value.definition()?;
        let operand = |index| evaluate(op.operand(index), depth.checked_sub(1)?);
        // Narrower arithmetic could wrap where an `i64` does not.
        let wide = value.ty().integer_width() == Some(64);
        match op.name_bytes() {
            op::LLVM_MLIR_CONSTANT | op::ARITH_CONSTANT => op.attribute(attr::VALUE)?.as_integer(),
            op::LLVM_SEXT => operand(0),
            op::LLVM_ADD if wide => operand(0)?.checked_add(operand(1)?),
            op::LLVM_SUB if wide => operand(0)?.checked_sub(operand(1)?),
            op::LLVM_MUL if wide => operand(0)?.checked_mul(operand(1)?),
            _ => None,
        }
    }
    evaluate(value, 6)
}

view!(
    /// Room in the current frame.
    Alloca = op::LLVM_ALLOCA
);

impl<'m> Alloca<'m> {
    /// The type of the object, when there is exactly one.
    pub fn single_type(self) -> Option<Type<'m>> {
        (constant_integer(self.0.operand(0)) == Some(1)).then(|| self.0.attribute(attr::ELEM_TYPE)?.as_type())?
    }

    pub fn alignment(self) -> Option<u64> {
        self.0.attribute(attr::ALIGNMENT)?.as_integer()?.try_into().ok()
    }
}

view!(
    /// An address at an offset from operand 0.
    Gep = op::LLVM_GETELEMENTPTR
);

impl<'m> Gep<'m> {
    pub fn base(self) -> Value<'m> {
        self.0.operand(0)
    }

    pub fn element_type(self) -> Type<'m> {
        self.0.attribute(attr::ELEM_TYPE).and_then(|ty| ty.as_type()).expect("the verifier requires the type")
    }

    /// None stands for an index that is known only at run time.
    pub fn indices(self) -> Vec<Option<i64>> {
        const DYNAMIC: i64 = spelling::DYNAMIC_INDEX as i64;
        let mut operands = self.0.operands().skip(1);
        let raw = self.0.attribute(attr::RAW_CONSTANT_INDICES).expect("the verifier requires the indices");
        raw.dense_elements()
            .map(|index| if index == DYNAMIC { constant_integer(operands.next()?) } else { Some(index) })
            .collect()
    }

    /// The offset in bytes that the leading constant indices give, and the type that they select.
    /// None when the first index is not constant.
    pub fn constant_prefix(self, layout: &Layout<'m>) -> Option<(i64, Type<'m>)> {
        let mut indices = self.indices().into_iter().map_while(|index| index);
        let mut ty = self.element_type();
        let scaled = |index: i64, ty| index.checked_mul(layout.size(ty)?.try_into().ok()?);
        let mut offset = scaled(indices.next()?, ty)?;
        for index in indices {
            let (step, inner) = match ty.as_array() {
                Some((_, element)) => (scaled(index, element)?, element),
                None => {
                    let field = usize::try_from(index).ok()?;
                    (layout.field_offset(ty, field)?.try_into().ok()?, *ty.fields()?.get(field)?)
                }
            };
            (offset, ty) = (offset.checked_add(step)?, inner);
        }
        Some((offset, ty))
    }

    pub fn constant_offset(self, layout: &Layout<'m>) -> Option<i64> {
        self.indices().iter().all(Option::is_some).then(|| Some(self.constant_prefix(layout)?.0))?
    }
}

view!(Call = op::LLVM_CALL);

impl<'m> Call<'m> {
    /// None for a call through a pointer.
    pub fn callee(self) -> Option<&'m str> {
        self.0.string(attr::CALLEE)
    }

    /// The operand at `index` of a direct call.
    pub fn argument(self, index: usize) -> Option<Value<'m>> {
        self.0.operands().nth(index)
    }
}

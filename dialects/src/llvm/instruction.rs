//! What an operation inside a function does with memory and control.

use super::Layout;
use crate::{
    ffi,
    ir::{Block, Op, Rewriter, Type, Value, view},
};

/// Operations of every dialect fall into one of these kinds.
#[derive(Clone, Copy)]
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
            || !op.is_marked("volatile_") && op.attribute("ordering").is_none_or(|order| !order.is_true());
        let plain_block = || op.attribute("isVolatile").is_none_or(|flag| !flag.is_true());
        match op.name_bytes() {
            b"llvm.mlir.constant" | b"llvm.insertvalue" => Self::Pure,
            b"llvm.alloca" => Self::Alloca(Alloca(op)),
            b"llvm.mlir.addressof" => op.string("global_name").map_or(Self::Other, Self::AddressOf),
            b"llvm.getelementptr" => Self::Gep(Gep(op)),
            b"llvm.addrspacecast" | b"llvm.bitcast" if op.operand(0).ty().is_pointer() => {
                Self::PointerCast(op.operand(0))
            }
            b"llvm.ptrtoint" | b"llvm.ptrtoaddr" => Self::PointerToInteger(op.operand(0)),
            b"llvm.inttoptr" => Self::IntegerToPointer(op.operand(0)),
            b"llvm.load" if plain_access() => Self::Load { address: op.operand(0) },
            b"llvm.store" if plain_access() => Self::Store { value: op.operand(0), address: op.operand(1) },
            b"llvm.intr.memcpy" | b"llvm.intr.memmove" if plain_block() => {
                Self::Copy { to: op.operand(0), from: op.operand(1), length: op.operand(2) }
            }
            b"llvm.intr.memset" if plain_block() => Self::Fill { to: op.operand(0) },
            b"llvm.call" => Self::Call(Call(op)),
            b"llvm.intr.dbg.declare" | b"llvm.intr.dbg.value" | b"llvm.intr.dbg.label" => Self::Debug,
            b"llvm.icmp" => Self::Compare,
            b"omp.map.info" | b"omp.map.bounds" => Self::Other,
            b"llvm.br" | b"llvm.cond_br" | b"llvm.switch" => Self::Branch,
            b"llvm.return" => Self::Return,
            b"llvm.unreachable" => Self::Unreachable,
            _ if !op.has_regions()
                && op.results().next().is_some()
                && unsafe { ffi::offloadIsMemoryEffectFree(op.raw()) } =>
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
        matches!(self.name_bytes(), b"llvm.call" | b"llvm.invoke" | b"func.call" | b"func.call_indirect")
    }

    /// The condition of a two-way branch. Its first successor is taken when that is true.
    pub fn branch_condition(self) -> Option<Value<'m>> {
        self.is("llvm.cond_br").then(|| self.operand(0))
    }

    /// For an [`Instruction::Branch`], each value that it passes on, with the argument that takes it.
    pub fn branch_arguments(self) -> impl Iterator<Item = (Value<'m>, Value<'m>)> {
        let selectors = usize::from(!self.is("llvm.br"));
        self.operands().skip(selectors).zip(self.successors().flat_map(Block::arguments))
    }

    /// Whether an access says which other accesses it cannot alias, by their types.
    pub fn has_alias_tags(self) -> bool {
        self.is_marked(ALIAS_TAGS)
    }

    /// Whether the result is one of two operands, as a third decides.
    pub fn is_selection(self) -> bool {
        self.is("llvm.select")
    }

    /// The position that an `llvm.extractvalue` reads.
    pub fn extracted_position(self) -> Option<Vec<i64>> {
        let position = self.is("llvm.extractvalue").then(|| self.attribute("position"))??;
        Some(position.dense_elements().collect())
    }

    /// The aggregate, the value and the position of an `llvm.insertvalue`.
    pub fn as_insertion(self) -> Option<(Value<'m>, Value<'m>, Vec<i64>)> {
        let position = self.is("llvm.insertvalue").then(|| self.attribute("position"))??;
        Some((self.operand(0), self.operand(1), position.dense_elements().collect()))
    }
}

const ALIAS_TAGS: &str = "tbaa";

impl<'m> Rewriter<'m> {
    pub fn remove_alias_tags(&self, access: Op<'m>) {
        self.remove_attribute(access, ALIAS_TAGS);
    }
}

/// The pointer, if `condition` is true exactly when its address is zero.
pub fn tested_for_null(condition: Value) -> Option<Value> {
    let is_equality =
        |op: &Op| op.is("llvm.icmp") && op.attribute("predicate").and_then(|kind| kind.as_integer()) == Some(0);
    let test = condition.definition().filter(is_equality)?;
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
            b"llvm.mlir.constant" | b"arith.constant" => op.attribute("value")?.as_integer(),
            b"llvm.sext" => operand(0),
            b"llvm.add" if wide => operand(0)?.checked_add(operand(1)?),
            b"llvm.sub" if wide => operand(0)?.checked_sub(operand(1)?),
            b"llvm.mul" if wide => operand(0)?.checked_mul(operand(1)?),
            _ => None,
        }
    }
    evaluate(value, 6)
}

view!(
    /// Room in the current frame.
    Alloca = "llvm.alloca"
);

impl<'m> Alloca<'m> {
    /// The type of the object, when there is exactly one.
    pub fn single_type(self) -> Option<Type<'m>> {
        (constant_integer(self.0.operand(0)) == Some(1)).then(|| self.0.attribute("elem_type")?.as_type())?
    }

    pub fn alignment(self) -> Option<u64> {
        self.0.attribute("alignment")?.as_integer()?.try_into().ok()
    }
}

view!(
    /// An address at an offset from operand 0.
    Gep = "llvm.getelementptr"
);

impl<'m> Gep<'m> {
    pub fn base(self) -> Value<'m> {
        self.0.operand(0)
    }

    pub fn element_type(self) -> Type<'m> {
        self.0.attribute("elem_type").and_then(|ty| ty.as_type()).expect("the verifier requires the type")
    }

    /// None stands for an index that is known only at run time.
    pub fn indices(self) -> Vec<Option<i64>> {
        const DYNAMIC: i64 = i32::MIN as i64;
        let mut operands = self.0.operands().skip(1);
        let raw = self.0.attribute("rawConstantIndices").expect("the verifier requires the indices");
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

view!(Call = "llvm.call");

impl<'m> Call<'m> {
    /// None for a call through a pointer.
    pub fn callee(self) -> Option<&'m str> {
        self.0.string("callee")
    }

    /// The operand at `index` of a direct call.
    pub fn argument(self, index: usize) -> Option<Value<'m>> {
        self.0.operands().nth(index)
    }
}

//! The operations that compute a value.

use dialects::{
    ir::{Op, Value},
    llvm::Instruction,
};
use indexmap::IndexSet;

/// The pure operations behind `value`, each after those that it uses, and the other values that
/// they start from.
pub fn pure_slice(value: Value<'_>) -> (Vec<Op<'_>>, Vec<Value<'_>>) {
    let (mut ops, mut inputs, mut seen) = (Vec::new(), Vec::new(), IndexSet::new());
    let mut stack = vec![(value, false)];
    while let Some((value, is_ready)) = stack.pop() {
        let op = value.definition().filter(|&op| Instruction::of(op).is_pure());
        if is_ready {
            ops.extend(op);
        } else if seen.insert(value) {
            match op {
                Some(op) => {
                    stack.push((value, true));
                    stack.extend(op.operands().rev().map(|operand| (operand, false)));
                }
                None => inputs.push(value),
            }
        }
    }
    (ops, inputs)
}

/// Whether the value is an argument of a block that branches lead to.
pub fn is_picked_by_branch(value: Value) -> bool {
    value.as_argument().is_some_and(|(block, _)| block.region().and_then(|region| region.entry()) != Some(block))
}

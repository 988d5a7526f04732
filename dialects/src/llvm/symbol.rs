//! Functions and global variables.

use crate::gaps;
use crate::ir::{Attribute, Builder, Op, Region, Rewriter, Type, Types, Value, view};
use crate::schema::{attr, op, spelling};
use melior::dialect::llvm::r#type;

/// The type of a function that takes a fixed number of arguments.
#[derive(Clone, PartialEq, Eq)]
pub struct Signature<'m> {
    pub parameters: Vec<Type<'m>>,
    pub result: Option<Type<'m>>,
}

impl<'m> Signature<'m> {
    pub fn ty(&self, types: &Types<'m>) -> Type<'m> {
        let parameters: Vec<_> = self.parameters.iter().map(|ty| ty.0).collect();
        let result = self.result.map_or_else(|| r#type::void(types.context()), |ty| ty.0);
        Type(r#type::function(result, &parameters, false))
    }
}

view!(Function = op::LLVM_FUNC);

impl<'m> Function<'m> {
    /// The function that `op` is in.
    pub fn around(op: Op<'m>) -> Option<Self> {
        op.ancestors().find_map(Self::cast)
    }

    pub fn name(self) -> &'m str {
        self.0.string(attr::SYM_NAME).unwrap_or_default()
    }

    pub fn ty(self) -> Type<'m> {
        self.0.attribute(attr::FUNCTION_TYPE).and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    pub fn result(self) -> Option<Type<'m>> {
        Some(Type(gaps::function_result(self.ty().0))).filter(|ty| ty.0 != r#type::void(Types::of(self.0).context()))
    }

    /// Whether the linker may replace its body.
    pub fn is_weak(self) -> bool {
        self.0.attribute(attr::LINKAGE) == Some(Types::of(self.0).parse_attribute(spelling::WEAK_LINKAGE))
    }

    pub fn is_declare_target(self) -> bool {
        self.0.is_marked(attr::OMP_DECLARE_TARGET)
    }

    /// Those that have attributes.
    pub fn parameters(self) -> impl Iterator<Item = Parameter<'m>> {
        let all = self.0.attribute(attr::ARG_ATTRS).into_iter().flat_map(Attribute::elements);
        all.map(|attributes| Parameter { attributes: Some(attributes) })
    }

    /// Tells LLVM that the addresses which the function takes may outlive the call, and that their data may
    /// change through other pointers. A parameter that was `noalias` gets the mark `was_noalias`.
    pub fn let_parameters_escape(self, rewriter: &Rewriter<'m>, was_noalias: &str) {
        let Some(all) = self.0.attribute(attr::ARG_ATTRS) else { return };
        let weaken = |parameter: Attribute<'m>| {
            let kept = parameter.entries().filter(|&(name, _)| name != attr::LLVM_NOCAPTURE);
            rewriter.dictionary(
                kept.map(|(name, value)| (if name == attr::LLVM_NOALIAS { was_noalias } else { name }, value)),
            )
        };
        rewriter.set_attribute(self.0, attr::ARG_ATTRS, rewriter.array(all.elements().map(weaken)));
    }

    /// Empty for a declaration.
    /// Adds an attribute that MLIR hands to LLVM as it is.
    pub fn add_llvm_attribute(self, rewriter: &Rewriter<'m>, name: &str, value: &str) {
        let mut all = Vec::from_iter(self.0.attribute(attr::PASSTHROUGH).into_iter().flat_map(Attribute::elements));
        all.push(rewriter.array([rewriter.string(name), rewriter.string(value)]));
        rewriter.set_attribute(self.0, attr::PASSTHROUGH, rewriter.array(all));
    }

    pub fn body(self) -> Region<'m> {
        self.0.region(0)
    }
}

/// An argument of a function, as seen from its body.
#[derive(Clone, Copy)]
pub struct Parameter<'m> {
    attributes: Option<Attribute<'m>>,
}

impl<'m> Parameter<'m> {
    pub fn of(value: Value<'m>) -> Option<Self> {
        let (block, index) = value.as_argument()?;
        let function = Function::cast(block.parent()?)?;
        (function.body().entry() == Some(block)).then(|| Self {
            attributes: function.0.attribute(attr::ARG_ATTRS).and_then(|all| all.elements().nth(index)),
        })
    }

    pub fn is_noalias(self) -> bool {
        self.is_marked(attr::LLVM_NOALIAS)
    }

    /// Whether it points to a copy in the function's own frame.
    pub fn is_copy(self) -> bool {
        self.is_marked(attr::LLVM_BYVAL)
    }

    /// The text of a string attribute.
    pub fn string(self, name: &str) -> Option<&'m str> {
        self.attributes?.entry(name)?.as_str()
    }

    pub fn is_marked(self, name: &str) -> bool {
        self.attributes.is_some_and(|all| all.entry(name).is_some())
    }
}

view!(Global = op::LLVM_MLIR_GLOBAL);

impl<'m> Global<'m> {
    pub fn name(self) -> &'m str {
        self.0.string(attr::SYM_NAME).unwrap_or_default()
    }

    pub fn ty(self) -> Type<'m> {
        self.0.attribute(attr::GLOBAL_TYPE).and_then(Attribute::as_type).expect("the verifier requires the type")
    }

    pub fn is_constant(self) -> bool {
        self.0.is_marked(attr::CONSTANT)
    }

    /// Whether no other module can name it.
    pub fn is_internal(self) -> bool {
        let linkage = self.0.attribute(attr::LINKAGE).map(|linkage| linkage.to_string());
        matches!(linkage.as_deref(), Some(spelling::INTERNAL_LINKAGE | spelling::PRIVATE_LINKAGE))
    }

    pub fn is_declare_target(self) -> bool {
        self.0.is_marked(attr::OMP_DECLARE_TARGET)
    }

    /// Whether this module surely holds its one definition, and so has seen all of its attributes.
    pub fn is_defined_here(self) -> bool {
        let linkage = self.0.attribute(attr::LINKAGE).map(|linkage| linkage.to_string());
        let has_value = self.0.is_marked(attr::VALUE) || self.initial_value().is_some();
        self.is_internal() || (has_value && linkage.as_deref() == Some(spelling::EXTERNAL_LINKAGE))
    }

    pub fn make_weak(self, rewriter: &Rewriter<'m>) {
        rewriter.set_attribute(self.0, attr::LINKAGE, rewriter.parse_attribute(spelling::WEAK_LINKAGE));
    }

    pub fn make_external(self, rewriter: &Rewriter<'m>) {
        rewriter.set_attribute(self.0, attr::LINKAGE, rewriter.parse_attribute(spelling::EXTERNAL_LINKAGE));
    }

    /// Whether it is `declare target`, and not by `link`, which leaves the mapping to the program.
    pub fn is_always_on_device(self) -> bool {
        self.is_declare_target() && !self.is_link()
    }

    pub fn is_link(self) -> bool {
        self.0.attribute(attr::OMP_DECLARE_TARGET).is_some_and(|clause| clause.to_string().contains("(link)"))
    }

    /// The value that its region computes, if it has one.
    pub fn initial_value(self) -> Option<Value<'m>> {
        self.0.region(0).entry()?.terminator()?.operands().next()
    }

    pub fn alignment(self) -> Option<u64> {
        self.0.attribute(attr::ALIGNMENT)?.as_integer()?.try_into().ok()
    }
}

impl<'m> Builder<'_, 'm> {
    /// Declares a function that is defined elsewhere.
    pub fn declare_function(self, name: &str, signature: &Signature<'m>) -> Function<'m> {
        let rewriter = self.rewriter;
        let ty = rewriter.type_attribute(signature.ty(rewriter));
        let draft = self.op(op::LLVM_FUNC).attribute(attr::SYM_NAME, rewriter.string(name));
        Function(draft.attribute(attr::FUNCTION_TYPE, ty).region().build())
    }

    /// Starts an internal `always_inline` function. The caller gives it a body.
    pub fn inline_function(self, name: &str, signature: &Signature<'m>) -> Function<'m> {
        let function = self.declare_function(name, signature);
        let internal = self.rewriter.parse_attribute(spelling::INTERNAL_LINKAGE);
        self.rewriter.set_attribute(function.0, attr::LINKAGE, internal);
        self.rewriter.mark(function.0, attr::ALWAYS_INLINE);
        function
    }

    /// Defines a private constant that holds `text` and a NUL.
    pub fn string_constant(self, name: &str, text: &str) -> Global<'m> {
        let rewriter = self.rewriter;
        let ty = rewriter.array_type(rewriter.integer_type(8), text.len() + 1);
        self.private_constant(name, ty, rewriter.string(&format!("{text}\0")))
    }

    /// Defines a private constant that holds an integer.
    pub fn integer_constant(self, name: &str, ty: Type<'m>, value: i64) -> Global<'m> {
        self.private_constant(name, ty, self.rewriter.integer(ty, value))
    }

    /// Defines a private constant that holds words of 64 bits.
    pub fn table_constant(self, name: &str, words: &[i64]) -> Global<'m> {
        let rewriter = self.rewriter;
        let values = rewriter.parse_attribute(&format!("dense<{words:?}> : tensor<{}xi64>", words.len()));
        self.private_constant(name, rewriter.array_type(rewriter.integer_type(64), words.len()), values)
    }

    /// Declares a symbol whose address is null unless the program defines it.
    pub fn weak_reference(self, name: &str) -> Global<'m> {
        let rewriter = self.rewriter;
        let draft = self
            .op(op::LLVM_MLIR_GLOBAL)
            .attribute(attr::SYM_NAME, rewriter.string(name))
            .attribute(attr::GLOBAL_TYPE, rewriter.type_attribute(rewriter.integer_type(8)))
            .attribute(attr::LINKAGE, rewriter.parse_attribute(spelling::EXTERN_WEAK_LINKAGE));
        Global(draft.region().build())
    }

    /// Defines a variable that starts as zeros, and that no other module can name.
    pub fn zeroed_variable(self, name: &str, ty: Type<'m>) -> Global<'m> {
        self.variable(name, ty, |start| start.zeroed(ty))
    }

    /// The same for a pointer that starts as the address of the symbol `pointee`.
    pub fn pointer_variable(self, name: &str, pointee: &str) -> Global<'m> {
        self.variable(name, self.rewriter.pointer_type(), |start| start.address_of(pointee))
    }

    fn variable(self, name: &str, ty: Type<'m>, value: impl FnOnce(Builder<'_, 'm>) -> Value<'m>) -> Global<'m> {
        let rewriter = self.rewriter;
        let draft = self
            .op(op::LLVM_MLIR_GLOBAL)
            .attribute(attr::SYM_NAME, rewriter.string(name))
            .attribute(attr::GLOBAL_TYPE, rewriter.type_attribute(ty))
            .attribute(attr::LINKAGE, rewriter.parse_attribute(spelling::INTERNAL_LINKAGE));
        let global = draft.region().build();
        let start = rewriter.at_end(rewriter.append_block(global.region(0), &[], global.location()), global.location());
        start.ret(Some(value(start)));
        Global(global)
    }

    /// Defines a variable of which each team of a GPU has its own. The linker makes one of all with this name.
    /// It is hidden, so that the link sees all its uses, and drops the stores that nothing reads.
    pub fn team_variable(self, name: &str, ty: Type<'m>) -> Global<'m> {
        const HIDDEN: i64 = 1;
        let rewriter = self.rewriter;
        let space = rewriter.integer(rewriter.integer_type(32), spelling::TEAM_ADDRESS_SPACE.into());
        let draft = self
            .op(op::LLVM_MLIR_GLOBAL)
            .attribute(attr::SYM_NAME, rewriter.string(name))
            .attribute(attr::GLOBAL_TYPE, rewriter.type_attribute(ty))
            .attribute(attr::LINKAGE, rewriter.parse_attribute(spelling::WEAK_LINKAGE))
            .attribute(attr::VISIBILITY, rewriter.integer(rewriter.integer_type(64), HIDDEN))
            .attribute(attr::ADDR_SPACE, space);
        Global(draft.region().build())
    }

    /// The address of a variable of any address space, in the default one.
    pub fn address_of_global(self, variable: Global<'m>) -> Value<'m> {
        let rewriter = self.rewriter;
        let space = variable.0.attribute(attr::ADDR_SPACE).and_then(Attribute::as_integer).unwrap_or(0);
        let address = self.op(op::LLVM_MLIR_ADDRESSOF).attribute(attr::GLOBAL_NAME, rewriter.symbol(variable.name()));
        self.in_default_space(address.yielding(rewriter.pointer_type_in(space as u32)))
    }

    fn private_constant(self, name: &str, ty: Type<'m>, value: Attribute<'m>) -> Global<'m> {
        let rewriter = self.rewriter;
        let draft = self
            .op(op::LLVM_MLIR_GLOBAL)
            .attribute(attr::SYM_NAME, rewriter.string(name))
            .attribute(attr::GLOBAL_TYPE, rewriter.type_attribute(ty))
            .attribute(attr::LINKAGE, rewriter.parse_attribute(spelling::PRIVATE_LINKAGE))
            .attribute(attr::CONSTANT, rewriter.unit())
            .attribute(attr::VALUE, value);
        Global(draft.region().build())
    }
}

impl<'m> Rewriter<'m> {
    /// Makes a direct call go to another function of the same type.
    pub fn set_callee(&self, call: Op<'m>, function: Function<'m>) {
        self.set_attribute(call, attr::CALLEE, self.symbol(function.name()));
    }
}

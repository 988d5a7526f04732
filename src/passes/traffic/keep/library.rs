//! The functions of `runtime/keep.c`.

use crate::analysis::Program;
use dialects::{
    ir::{Builder, Value},
    llvm::Signature,
};

bitflags::bitflags! {
    /// What is done with a range of bytes. None of these is a read by the host.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Use: i64 {
        const SENDS = 1;
        const RETURNS = 2;
        const WRITES = 4;
        const MAY_STAY = 8;
    }
}

#[derive(Clone, Copy)]
pub enum Keep {
    Open,
    IsOpen,
    Close,
    Launch,
    Touch,
}

impl Keep {
    /// Whether the pass has been through the module.
    pub fn is_in(program: &Program) -> bool {
        [Self::Open, Self::IsOpen, Self::Close, Self::Launch, Self::Touch]
            .iter()
            .any(|function| program.symbols.get(function.name()).is_some())
    }

    fn name(self) -> &'static str {
        match self {
            Self::Open => "offload_opt_keep_open",
            Self::IsOpen => "offload_opt_keep_is_open",
            Self::Close => "offload_opt_keep_close",
            Self::Launch => "offload_opt_keep_launch",
            Self::Touch => "offload_opt_keep_touch",
        }
    }

    /// On its first use the function gets a weak body that does nothing, for a link without our runtime.
    pub fn call<'m>(
        self,
        program: &mut Program<'m>,
        builder: Builder<'_, 'm>,
        arguments: &[Value<'m>],
    ) -> Option<Value<'m>> {
        let rewriter = builder.rewriter();
        let result = if let Self::IsOpen = self { Some(rewriter.integer_type(64)) } else { None };
        let signature = Signature { parameters: arguments.iter().map(|argument| argument.ty()).collect(), result };
        let function = program.function(self.name()).unwrap_or_else(|| {
            let at = program.module.location();
            let function = rewriter.at_module_end(at).weak_function(self.name(), &signature);
            let body = rewriter.at_end(rewriter.append_block(function.body(), &signature.parameters, at), at);
            body.ret(result.map(|_| body.constant(64, 0)));
            program.symbols.insert(function.op());
            function
        });
        builder.call(function, &signature, arguments)
    }
}

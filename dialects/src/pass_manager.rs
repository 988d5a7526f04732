//! MLIR's pass manager, running upstream's passes and passes written in Rust.

use crate::{
    Context, Module, Printing, gaps,
    ir::{Op, Rewriter},
    schema::op,
};
use melior::{
    dialect::DialectHandle,
    ir::{OperationRef, r#type::TypeId},
    pass::{self, ExternalPass, OperationPassManager, PassIrPrintingOptions, transform},
};
use std::sync::{Arc, Once};

/// The names and summaries of the upstream passes that pipelines may use.
pub const UPSTREAM_PASSES: [(&str, &str); 5] = [
    ("canonicalize", "Fold and simplify operations"),
    ("cse", "Compute each repeated expression once"),
    ("inline", "Replace calls with the bodies of their functions"),
    ("mem2reg", "Turn memory slots into values"),
    ("symbol-dce", "Remove private symbols that nothing uses"),
];

pub struct PassManager<'c> {
    inner: pass::PassManager<'c>,
    verify_each: bool,
}

impl<'c> PassManager<'c> {
    pub fn new(context: &'c Context, verify_each: bool) -> Self {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            transform::register_canonicalizer();
            transform::register_cse();
            transform::register_inliner();
            transform::register_mem_2_reg();
            transform::register_symbol_dce();
        });
        let inner = pass::PassManager::new(&context.inner);
        inner.enable_verifier(verify_each);
        Self { inner, verify_each }
    }

    /// Prints the IR around each pass, to standard error.
    pub fn print_ir(&self, before_all: bool, after_all: bool, printing: Printing) {
        self.inner.enable_ir_printing(&PassIrPrintingOptions {
            before_all,
            after_all,
            module_scope: false,
            on_change: false,
            on_failure: false,
            flags: printing.flags(),
            tree_printing_path: Default::default(),
        });
    }

    /// Prints each pass's time to standard error when the manager is dropped.
    pub fn time_passes(&self) {
        gaps::enable_timing(&self.inner);
    }

    /// The passes that run on the top module.
    pub fn scope(&self) -> PassScope<'c, '_> {
        PassScope(self.inner.as_operation_pass_manager())
    }

    /// Gives the module back only when every pass succeeded and the result verifies.
    pub fn run(&self, mut module: Module<'c>) -> Option<Module<'c>> {
        let passed = self.inner.run(&mut module.inner).is_ok();
        (passed && (self.verify_each || module.verify())).then_some(module)
    }
}

/// The list of passes for one kind of operation.
#[derive(Clone, Copy)]
pub struct PassScope<'c, 'p>(OperationPassManager<'c, 'p>);

impl PassScope<'_, '_> {
    /// A list for the operations called `name` directly inside this one's.
    pub fn nest(self, name: &str) -> Self {
        Self(self.0.nested_under(name))
    }

    /// Adds an upstream pass, written as in a pipeline: `name{option=value}`.
    pub fn add_upstream(self, text: &str) -> Result<(), String> {
        gaps::add_pipeline(self.0, text)
    }

    /// Adds a pass on modules, which returns whether it succeeded. It runs on inner modules too.
    pub fn add_module_pass(self, name: &str, run: impl for<'m> Fn(&Rewriter<'m>) -> bool + Send + Sync + 'static) {
        static IDENTITY: u64 = 0;
        let run = Arc::new(run);
        let callback = move |module: OperationRef, pass: ExternalPass| {
            let mut has_edited = false;
            for module in Op(module).modules() {
                let rewriter = Rewriter::new(module);
                if !run(&rewriter) {
                    return pass.signal_failure();
                }
                has_edited |= rewriter.has_edited.get();
            }
            if !has_edited {
                gaps::mark_unchanged(pass);
            }
        };
        let needs = [DialectHandle::llvm(), gaps::omp_dialect()];
        let identity = TypeId::create(&IDENTITY);
        self.0.add_pass(pass::create_external(
            callback,
            identity,
            name,
            name,
            "",
            op::text(op::BUILTIN_MODULE),
            &needs,
        ));
    }
}

//! A module, with its layout, its symbols and its constructs.

use super::temporary::Temporaries;
use crate::{
    fortran::{dummy::Dummy, functions::Known, names::host_procedure},
    kernel_plan::KernelId,
};
use dialects::{
    ir::{Op, Rewriter, Symbols, Types, Walk},
    llvm::{Function, Global, Layout, Signature},
    omp::{self, Construct, ConstructKind, Privatizer, Target},
};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};

/// What nearly every analysis needs to know of the module.
pub struct Program<'m> {
    pub module: Op<'m>,
    pub layout: Layout<'m>,
    pub symbols: Symbols<'m>,
    pub types: Types<'m>,
    pub temporaries: Temporaries<'m>,
    known_functions: RefCell<FxHashMap<&'m str, Option<Known>>>,
    kernel_numbers: OnceCell<FxHashMap<Target<'m>, usize>>,
}

impl<'m> Program<'m> {
    pub fn new(module: Op<'m>) -> Self {
        Self {
            module,
            layout: Layout::of(module),
            symbols: Symbols::of(module),
            types: Types::of(module),
            temporaries: Temporaries::default(),
            known_functions: RefCell::default(),
            kernel_numbers: OnceCell::new(),
        }
    }

    /// The constructs that the host runs, in the order of the text. A device module has none.
    pub fn host_constructs(&self) -> Vec<Construct<'m>> {
        if omp::is_device_module(self.module) { Vec::new() } else { self.constructs() }
    }

    /// The targets of the host's module or a device's, in the order of the text.
    pub fn kernels(&self) -> Vec<(Target<'m>, KernelId)> {
        let (mut kernels, mut counts) = (Vec::new(), FxHashMap::<_, usize>::default());
        for target in self.constructs().into_iter().filter_map(Construct::as_target) {
            let function = Function::around(target.op()).map_or("", Function::name);
            let line = target.op().location().position().map_or(0, |at| at.line);
            let count = counts.entry((function, line)).or_default();
            kernels.push((target, KernelId { function: function.to_owned(), line, index: *count }));
            *count += 1;
        }
        kernels
    }

    /// What a device may run: the `declare target` functions, and the targets of the others.
    pub fn device_code(&self) -> Vec<Op<'m>> {
        let shared = self.functions().filter(|function| function.is_declare_target()).map(Function::op);
        let is_apart = |&op: &Op| Function::around(op).is_some_and(|around| !around.is_declare_target());
        let targets = self.constructs().into_iter().filter_map(Construct::as_target).map(Target::op);
        shared.chain(targets.filter(is_apart)).collect()
    }

    fn constructs(&self) -> Vec<Construct<'m>> {
        let mut found = Vec::new();
        self.module.walk(&mut |op| {
            let construct = Construct::cast(op);
            found.extend(construct);
            let is_kernel = construct.is_some_and(|construct| construct.kind() == ConstructKind::Target);
            if is_kernel || op.is_module() || Privatizer::cast(op).is_some() { Walk::Skip } else { Walk::Enter }
        });
        found
    }

    /// The position of a target among the [`kernels`](Self::kernels).
    pub fn kernel_number(&self, target: Target<'m>) -> usize {
        self.kernel_numbers()[&target]
    }

    pub fn kernel_count(&self) -> usize {
        self.kernel_numbers().len()
    }

    fn kernel_numbers(&self) -> &FxHashMap<Target<'m>, usize> {
        self.kernel_numbers
            .get_or_init(|| self.constructs().into_iter().filter_map(Construct::as_target).zip(0..).collect())
    }

    /// The width in bits of `size_t`.
    pub fn size_width(&self) -> u32 {
        self.layout.pointer_size() as u32 * 8
    }

    /// The functions and declarations, in the order of the text.
    pub fn functions(&self) -> impl Iterator<Item = Function<'m>> + use<'m> {
        let blocks = self.module.regions().flat_map(|region| region.blocks());
        blocks.flat_map(|block| block.ops()).filter_map(Function::cast)
    }

    pub fn function(&self, name: &str) -> Option<Function<'m>> {
        Function::cast(self.symbols.get(name)?)
    }

    /// The names of the optional dummies that `op` can see. An internal procedure has those of its host too.
    pub fn optionals_around(&self, op: Op<'m>) -> Vec<&'m str> {
        let function = Function::around(op);
        let host = function.and_then(host_procedure).and_then(|host| self.function(host));
        let dummies = [function, host].into_iter().flatten().flat_map(Dummy::all_of);
        dummies.filter(|dummy| dummy.is_optional()).filter_map(Dummy::name).collect()
    }

    pub fn known_function(&self, name: &'m str) -> Option<Known> {
        *self.known_functions.borrow_mut().entry(name).or_insert_with(|| Known::of(self.function(name)?))
    }

    /// The function of this name, which is declared if the module lacks it.
    pub fn declare(&mut self, rewriter: &Rewriter<'m>, name: &str, signature: &Signature<'m>) -> Function<'m> {
        self.function(name).unwrap_or_else(|| {
            let function = rewriter.at_module_end(self.module.location()).declare_function(name, signature);
            self.symbols.insert(function.op());
            function
        })
    }

    pub fn global(&self, name: &str) -> Option<Global<'m>> {
        Global::cast(self.symbols.get(name)?)
    }

    /// Whether the device may have this symbol under the same name.
    pub fn is_declare_target(&self, name: &str) -> bool {
        self.global(name).is_none_or(Global::is_declare_target)
    }

    /// The same, or it is another file's, whose module file does not tell.
    pub fn may_be_declare_target(&self, name: &str) -> bool {
        self.global(name).is_none_or(|global| global.is_declare_target() || !global.is_defined_here())
    }

    pub fn privatizer(&self, name: &str) -> Option<Privatizer<'m>> {
        Privatizer::cast(self.symbols.get(name)?)
    }
}

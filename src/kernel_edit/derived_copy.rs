//! Completes the privatizer of structures that have allocatable components or default values. The host's module and a
//! device's lack different parts of it, so this adds whichever calls are missing.

use crate::{
    fortran::{
        derived_type::is_cloned,
        descriptor::{Described, describe_structure},
    },
    program::Program,
    rewrite::{codes::Reason, outline::yields, runtime::Runtime},
};
use dialects::{
    ir::{Builder, Op, Region, Rewriter, Value},
    llvm::{Call, Global},
    omp::Privatizer,
};

pub struct DerivedCopy<'m> {
    privatizer: Privatizer<'m>,
    /// The table of the structures' type.
    table: Global<'m>,
    size: u64,
}

const CALLED: [Runtime; 4] = [Runtime::Initialize, Runtime::InitializeClone, Runtime::Destroy, Runtime::Free];
pub const DEALLOCATE: &str = "_FortranAAllocatableDeallocate";

/// Whether a region calls the function of this name.
pub fn calls(region: Option<Region>, name: &str) -> bool {
    let mut ops = region.into_iter().flat_map(Region::all_ops);
    ops.any(|op| Call::cast(op).and_then(Call::callee) == Some(name))
}

/// Whether the privatizer frees the components of its structures.
fn frees_components(privatizer: Privatizer) -> bool {
    calls(privatizer.dealloc(), Runtime::Destroy.name()) || calls(privatizer.dealloc(), DEALLOCATE)
}

impl<'m> DerivedCopy<'m> {
    pub fn plan(program: &Program<'m>, privatizer: &str, table: &str) -> Result<Self, Reason> {
        let privatizer = program.privatizer(privatizer).ok_or(Reason::NoSuchPrivatizer)?;
        let table = program.global(table).ok_or(Reason::UnknownDerivedType)?;
        let size = program.layout.size(privatizer.ty()).ok_or(Reason::NoFixedSize)?;
        let takes_addresses = privatizer.argument_type().is_some_and(|ty| ty.is_default_pointer());
        let is_known_type = privatizer.ty().is_descriptor_of_derived() || privatizer.ty().is_named_structure();
        let has_clash = CALLED.iter().any(|function| function.clash(program).is_some());
        if !takes_addresses || !is_known_type || privatizer.init().is_none() || has_clash {
            return Err(Reason::UnknownPassing);
        }
        Ok(Self { privatizer, table, size })
    }

    pub fn apply(self, program: &mut Program<'m>, rewriter: &Rewriter<'m>) {
        let privatizer = self.privatizer;
        let init = privatizer.init().expect("the plan has found it");
        let (original, new) = (argument(init, 0), argument(init, 1));
        let mut missing = vec![Runtime::Initialize];
        if privatizer.copy().is_none() && is_cloned(&program.symbols, self.table.name()) {
            missing.push(Runtime::InitializeClone);
        }
        missing.retain(|function| !calls(Some(init), function.name()));
        for end in yields(init).filter(|_| !missing.is_empty()).collect::<Vec<_>>() {
            let builder = self.if_allocated(rewriter, end, new);
            for &function in &missing {
                let mut arguments = vec![self.descriptor(program, builder, new)];
                if function == Runtime::InitializeClone {
                    arguments.push(self.descriptor(program, builder, original));
                }
                // The last two would name the source line in a message.
                arguments.extend([builder.null(), builder.constant(32, 0)]);
                function.call(program, builder, &arguments);
            }
        }

        if frees_components(privatizer) {
            return;
        }
        let dealloc = privatizer.dealloc().unwrap_or_else(|| privatizer.add_dealloc(rewriter));
        let variable = argument(dealloc, 0);
        let first = dealloc.entry().and_then(|block| block.first()).expect("a block has a terminator");
        if calls(Some(dealloc), Runtime::Free.name()) {
            // The runtime itself passes over a descriptor that has no data.
            Runtime::Destroy.call(program, rewriter.before(first), &[variable]);
            return;
        }
        for builder in yields(dealloc).map(|end| rewriter.before(end)).collect::<Vec<_>>() {
            Runtime::Destroy.call(program, builder, &[self.descriptor(program, builder, variable)]);
            // On a GPU, flang takes the elements from the stack.
            if privatizer.ty().is_descriptor() && calls(Some(init), "malloc") {
                Runtime::Free.call(program, builder, &[builder.load(rewriter.pointer_type(), variable)]);
            }
        }
    }

    /// A builder for what must run before `end`, and only if the variable has data.
    fn if_allocated<'r>(&self, rewriter: &'r Rewriter<'m>, end: Op<'m>, variable: Value<'m>) -> Builder<'r, 'm> {
        if !self.privatizer.ty().is_descriptor() {
            return rewriter.before(end);
        }
        let (region, at) = (self.privatizer.init().expect("the plan has found it"), end.location());
        let [allocated, rest] = [(); 2].map(|()| rewriter.append_block(region, &[], at));
        let builder = rewriter.before(end);
        builder.branch_if(builder.is_null(builder.load(rewriter.pointer_type(), variable)), rest, allocated);
        rewriter.at_end(allocated, at).branch(rest);
        rewriter.at_end(rest, at).clone_op(end);
        rewriter.erase(end);
        rewriter.before(allocated.terminator().expect("just added"))
    }

    fn descriptor(&self, program: &Program<'m>, builder: Builder<'_, 'm>, variable: Value<'m>) -> Value<'m> {
        if self.privatizer.ty().is_descriptor() {
            return variable;
        }
        describe_structure(builder, &program.layout, variable, self.size, builder.address_of_global(self.table))
    }
}

fn argument(region: Region<'_>, index: usize) -> Value<'_> {
    region.entry().and_then(|block| block.arguments().nth(index)).expect("the verifier counts the arguments")
}

//! Views and builders for the `omp` dialect.

mod construct;
mod depend;
mod device_use;
mod loops;
mod map;
mod mapper;
mod private;
mod reduction;
mod sharing;
mod tasking;

pub use crate::schema::MapFlags;
pub use construct::{Construct, ConstructKind, Target};
pub use depend::Dependence;
pub use device_use::DeviceUse;
pub use loops::{Dimension, LoopNest, spreads_work};
pub use map::{Bounds, MapInfo, Member, describes_map};
pub use mapper::Mapper;
pub use private::{Private, Privatizer, inner_copy, private_arguments};
pub use reduction::{Reducer, is_reduced, is_reduction_item, reduced_original, reductions, remove_reduction};
pub use sharing::{Schedule, SharedLoop, Simd, Teams, counts};
pub use tasking::{Tasking, atomic_destination, ends_region};

use crate::{
    ir::{Op, Rewriter},
    llvm::Function,
    schema::{attr, spelling},
};

/// Whether the module holds the device's side of a program.
pub fn is_device_module(module: Op) -> bool {
    module.attribute(attr::OMP_IS_TARGET_DEVICE).is_some_and(|flag| flag.is_true())
}

pub fn is_gpu_module(module: Op) -> bool {
    module.attribute(attr::OMP_IS_GPU).is_some_and(|flag| flag.is_true())
}

pub fn is_nvidia_module(module: Op) -> bool {
    module.string(attr::LLVM_TARGET_TRIPLE).is_some_and(|triple| triple.starts_with("nvptx"))
}

/// Whether a host module is compiled for any device. Otherwise its constructs run in place.
pub fn has_offload_targets(module: Op) -> bool {
    module.attribute(attr::OMP_TARGET_TRIPLES).is_some_and(|triples| triples.elements().next().is_some())
}

/// The triples of the devices for which a host module is compiled.
pub fn offload_triples(module: Op<'_>) -> impl Iterator<Item = &str> {
    let triples = module.attribute(attr::OMP_TARGET_TRIPLES).into_iter().flat_map(|triples| triples.elements());
    triples.filter_map(|triple| triple.as_str())
}

/// The host's bitcode, from which a device module's translation learns the kernels.
pub fn host_ir_path(module: Op<'_>) -> Option<&str> {
    module.string(attr::OMP_HOST_IR_FILEPATH).filter(|path| !path.is_empty())
}

/// LLVM translates the constructs of a device's function only if that is `declare target`.
pub fn declare_target<'m>(rewriter: &Rewriter<'m>, function: Function<'m>) {
    rewriter.set_attribute(function.op(), attr::OMP_DECLARE_TARGET, rewriter.parse_attribute(spelling::ONLY_ON_DEVICE));
}

/// Whether LLVM translates this operation of a device's module. That also has the host's part of a routine with a target.
pub fn runs_on_device(op: Op) -> bool {
    op.ancestors().any(|outer| Target::cast(outer).is_some())
        || Function::around(op).is_some_and(|function| {
            let clause = function.op().attribute(attr::OMP_DECLARE_TARGET);
            clause.is_some_and(|clause| !clause.to_string().contains("(host)"))
        })
}

/// Whether the host's module offloads to a device that is no GPU.
pub fn has_cpu_device(module: Op) -> bool {
    offload_triples(module).any(|triple| !triple.starts_with("nvptx") && !triple.starts_with("amdgcn"))
}

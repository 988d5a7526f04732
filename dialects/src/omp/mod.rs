//! Views and builders for the `omp` dialect.

mod construct;
mod depend;
mod flags;
mod map;
mod private;
mod tasking;

pub use construct::{Construct, ConstructKind, Target};
pub use depend::Dependence;
pub use flags::MapFlags;
pub use map::{Bounds, MapInfo, Member, describes_map};
pub use private::{Private, Privatizer, private_arguments};
pub use tasking::{Tasking, ends_region};

use crate::ir::Op;

/// Whether the module holds the device's side of a program.
pub fn is_device_module(module: Op) -> bool {
    module.attribute("omp.is_target_device").is_some_and(|flag| flag.is_true())
}

/// Whether a host module is compiled for any device. Otherwise its constructs run in place.
pub fn has_offload_targets(module: Op) -> bool {
    module.attribute("omp.target_triples").is_some_and(|triples| triples.elements().next().is_some())
}

/// The host's bitcode, from which a device module's translation learns the kernels.
pub fn host_ir_path(module: Op<'_>) -> Option<&str> {
    module.string("omp.host_ir_filepath").filter(|path| !path.is_empty())
}

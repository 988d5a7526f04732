//! What flang's output means. `dialects` knows MLIR; this module knows the compiler that wrote it.

pub mod built;
pub mod characters;
pub mod copies;
pub mod derived_type;
pub mod descriptor;
pub mod directive;
pub mod dispatch;
pub mod dummy;
pub mod early;
pub mod functions;
pub mod gpu_library;
pub mod mappers;
pub mod names;
pub mod privatizer;

//! What the passes that save traffic share. They mark what a kernel does with each map, and `runtime/residency/` decides
//! from the addresses. `docs/developers/residency.md` argues why that is right.

pub mod candidates;
pub mod formula;

//! `omp-repair-descriptors`: the runtime does to descriptors, and to the structures that hold them, only what is asked.
//!
//! These repairs spell a variable in ways that other passes would have to decline, so they come last.
//!
//! | Module | With it |
//! | --- | --- |
//! | [`originals`] | An optional pointer or allocatable enters and leaves by its own descriptor. |
//! | [`variables`] | The host's descriptor of a variable does not change, and a dead one does not stay mapped. |
//! | [`references`] | `delete` of a component leaves its structure on the device. |
//! | [`pointers`] | A component's data comes back without its pointer. |
//! | [`saved`] | Any other copy back leaves the descriptors in the host's structures as they are. |
//! | [`elements`] | A part of an element is found though its array is polymorphic, or has gaps. |
//! | [`room`] | A structure has room on the device for just what is listed. |

mod each;
mod elements;
mod originals;
mod pointers;
mod references;
mod room;
mod saved;
mod variables;

use crate::rewrite::pass::{Body, Definition, Stage, drive};

pub static PASS: Definition = Definition {
    name: "omp-repair-descriptors",
    summary: "Keep data directives from changing the host's descriptors, and from leaving dead ones mapped",
    stage: Stage::Repair,
    switch: None,
    body: Body::Rewrite(|rewriter, log| {
        each::run::<originals::Original>(rewriter, log);
        drive(variables::Descriptors, rewriter, log);
        each::run::<saved::Attached>(rewriter, log);
        each::run::<references::References>(rewriter, log);
        each::run::<pointers::Pointers>(rewriter, log);
        each::run::<saved::Saved>(rewriter, log);
        each::run::<elements::Elements>(rewriter, log);
        each::run::<room::Room>(rewriter, log);
    }),
};

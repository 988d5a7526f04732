//! Enums and types that the C API can only parse and print, and numbers with a meaning.

macro_rules! spellings {
    ($($constant:ident = $text:literal,)*) => {
        $(pub const $constant: &str = $text;)*
        #[cfg(test)]
        pub const ALL: &[&str] = &[$($constant),*];
    };
}

spellings! {
    BY_COPY = "#omp<variable_capture_kind(ByCopy)>",
    BY_REFERENCE = "#omp<variable_capture_kind(ByRef)>",
    DEPEND_IN = "#omp<clause_task_depend(taskdependin)>",
    DEPEND_OUT = "#omp<clause_task_depend(taskdependout)>",
    SCHEDULE_AUTO = "#omp<schedulekind auto>",
    SCHEDULE_DYNAMIC = "#omp<schedulekind dynamic>",
    SCHEDULE_GUIDED = "#omp<schedulekind guided>",
    SCHEDULE_RUNTIME = "#omp<schedulekind runtime>",
    BOUNDS_TYPE = "!omp.map_bounds_ty",
    INTERNAL_LINKAGE = "#llvm.linkage<internal>",
    EXTERNAL_LINKAGE = "#llvm.linkage<external>",
    EXTERN_WEAK_LINKAGE = "#llvm.linkage<extern_weak>",
    WEAK_LINKAGE = "#llvm.linkage<weak>",
    PRIVATE_LINKAGE = "#llvm.linkage<private>",
}

/// The predicate `eq` of `llvm.icmp`.
pub const EQUAL: i64 = 0;
/// Its predicate `ne`.
pub const NOT_EQUAL: i64 = 1;
/// Its predicate `slt`.
pub const SIGNED_LESS: i64 = 2;
/// Its predicate `sgt`.
pub const SIGNED_GREATER: i64 = 4;
/// The predicate `oeq` of `llvm.fcmp`.
pub const ORDERED_EQUAL: i64 = 1;
/// The address space, on NVIDIA's GPUs and on AMD's, of the memory that the threads of one team share.
pub const TEAM_ADDRESS_SPACE: u32 = 3;
/// Among the constant indices of a `getelementptr`, one that is the next operand.
pub const DYNAMIC_INDEX: i32 = i32::MIN;

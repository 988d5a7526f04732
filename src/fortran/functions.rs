//! The one table of the library functions that compiled Fortran calls.
//!
//! A function that is listed here knows none of the program's variables by name, starts and awaits no
//! task, and maps no data. One that is not listed may do anything, and so may one of the program's that
//! happens to have a listed name.

use dialects::llvm::Function;

/// What a function does with the memory that its arguments lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Reads it.
    Reads,
    /// Reads it, and writes to it, but changes no pointer.
    Writes,
    /// Returns fresh memory.
    Allocates,
    /// Frees its first argument.
    Frees,
    /// Gives the descriptor that is its first argument fresh data, or new bounds.
    Redescribes,
    /// Frees the data of the descriptor that is its first argument.
    Deallocates,
    /// Copies the data of its second descriptor to that of its first, which it may reallocate.
    Assigns,
    /// Gives the components of a structure their first values.
    Initializes,
    /// Points a descriptor at other data.
    Associates,
    /// Anything.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub role: Role,
    /// Whether it may run a final, assignment or I/O procedure of the program's, when given a structure.
    pub calls_back: bool,
}

/// A name that ends in `*` stands for all that start so. The first row that fits counts.
const TABLE: &[(&str, Option<Known>)] = &[
    ("_FortranAioOutputDerivedType _FortranAioOutputNamelist", calling_back(Role::Reads)),
    ("_FortranAioInputDerivedType _FortranAioInputNamelist", calling_back(Role::Writes)),
    ("_FortranAioOutput* _FortranAioBeginExternal* _FortranAioEndIoStatement", plain(Role::Reads)),
    ("_FortranACharacterCompareScalar* _FortranAStop* _FortranAReportFatalUserError", plain(Role::Reads)),
    ("_FortranAio* _FortranACpuTime _FortranASystemClock* _FortranARandomNumber", plain(Role::Writes)),
    ("_FortranAAll _FortranAAny _FortranACount _FortranASumInteger* _FortranASumReal*", plain(Role::Reads)),
    ("_FortranAMaxvalInteger* _FortranAMaxvalReal* _FortranAMinvalInteger* _FortranAMinvalReal*", plain(Role::Reads)),
    ("_FortranAAny* _FortranACount* _FortranADotProduct*", plain(Role::Writes)),
    ("_FortranAMaxval* _FortranAMinval* _FortranANorm2* _FortranASum*", plain(Role::Writes)),
    ("_FortranAModReal* _FortranAModuloReal* _FortranAcpow* _FortranAzpow* _FortranAErfcScaled*", plain(Role::Reads)),
    ("_FortranAExponent* _FortranAFraction* _FortranAScale* _FortranASpacing*", plain(Role::Reads)),
    ("_FortranAAllocatableAllocate _FortranAAllocatableSetBounds", plain(Role::Redescribes)),
    ("_FortranAAllocatableDeallocate* _FortranAPointerDeallocate*", calling_back(Role::Deallocates)),
    ("_FortranAAssign _FortranAAllocatableAllocateSource", calling_back(Role::Assigns)),
    ("_FortranAInitialize*", plain(Role::Initializes)),
    ("_FortranAAllocatable* _FortranAPointer* _FortranAMoveAlloc", calling_back(Role::Associates)),
    ("_Fortran*", calling_back(Role::Other)),
    ("malloc calloc", plain(Role::Allocates)),
    ("free", plain(Role::Frees)),
    ("realloc memcpy memmove memset", plain(Role::Other)),
    ("abort perror", plain(Role::Reads)),
    ("sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh", plain(Role::Reads)),
    ("sinf cosf tanf asinf acosf atanf atan2f sinhf coshf tanhf asinhf acoshf atanhf", plain(Role::Reads)),
    ("exp log log10 pow hypot fmod erf erfc tgamma lgamma", plain(Role::Reads)),
    ("expf logf log10f powf hypotf fmodf erff erfcf tgammaf lgammaf", plain(Role::Reads)),
    ("j0 j1 jn y0 y1 yn j0f j1f jnf y0f y1f ynf llvm.lround.* llvm.llround.* llvm.trunc.*", plain(Role::Reads)),
    ("cabs csqrt cexp clog cpow csin ccos cabsf csqrtf cexpf clogf cpowf csinf ccosf", plain(Role::Reads)),
    ("ctan csinh ccosh ctanh casin cacos catan casinh cacosh catanh", plain(Role::Reads)),
    ("ctanf csinhf ccoshf ctanhf casinf cacosf catanf casinhf cacoshf catanhf", plain(Role::Reads)),
    // These wait, map, or look at what is mapped.
    ("omp_get_mapped_ptr* __kmpc_* __tgt_*", None),
    ("omp_get_*", plain(Role::Writes)),
    // For a GPU, flang turns arithmetic into calls such as `__ocml_sin_f64`.
    ("__*", plain(Role::Other)),
];

const fn plain(role: Role) -> Option<Known> {
    Some(Known { role, calls_back: false })
}

const fn calling_back(role: Role) -> Option<Known> {
    Some(Known { role, calls_back: true })
}

/// The names that no program may give to a procedure of its own, even if it declares them.
const RESERVED: &str = "omp_* malloc calloc realloc free memcpy memmove memset";

impl Known {
    pub fn of(function: Function) -> Option<Self> {
        let name = function.name();
        Self::named(name).filter(|_| !is_named_by_source(function) || matches(RESERVED, name))
    }

    /// For a call that flang or a pass has made up.
    pub fn named(name: &str) -> Option<Self> {
        TABLE.iter().find(|(patterns, _)| matches(patterns, name))?.1
    }
}

fn matches(patterns: &str, name: &str) -> bool {
    let fits = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    patterns.split(' ').any(fits)
}

/// False for the functions that flang calls of its own accord, as for an intrinsic.
fn is_named_by_source(function: Function) -> bool {
    let has = |mark| function.op().is_marked(mark);
    (has("fir.internal_name") || has("fir.bindc_name")) && !has("fir.runtime")
}

pub fn is_fortran_runtime(name: &str) -> bool {
    name.starts_with("_Fortran")
}

/// `move_alloc`, which takes the descriptor of `to` first.
pub const MOVE_ALLOC: &str = "_FortranAMoveAlloc";
/// An assignment, which reallocates an allocatable of another shape.
pub const ASSIGN: &str = "_FortranAAssign";
/// Appends the array of its second argument to an array constructor.
pub const APPEND: &str = "_FortranAPushArrayConstructorValue";

/// Whether the function ends the life of a structure, and so runs its final procedure.
pub fn finalizes(name: &str) -> bool {
    matches!(name, "_FortranADestroy" | "_FortranAFinalize")
        || Known::named(name).is_some_and(|known| known.role == Role::Deallocates)
}

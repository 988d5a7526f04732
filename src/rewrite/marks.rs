//! The attributes that one pass leaves for others.

/// On a deferred construct whose data a pass has made sure to outlive it.
pub const PREPARED: &str = "offload_opt.prepared";

/// On a target some of whose parameters only the device's kernel uses. Its maps must not change again.
pub const BY_VALUE: &str = "offload_opt.by_value";

/// On a map that carries part of the variable that an earlier one names.
pub const EXTRA_ARGUMENT: &str = "offload_opt.extra_argument";

/// On a map whose bounds are no longer constant: the bytes that it maps when its data is allocated.
pub const BYTES: &str = "offload_opt.bytes";

/// On a map of small data, which has no address and no bytes if the launch passes the data as words.
pub const OR_WORDS: &str = "offload_opt.or_words";

/// On a privatizer whose structures own their components.
pub const COMPLETED: &str = "offload_opt.completed";

/// On a map: bits for its type, of those that `runtime/abi.h` has for the residency runtime. `native/fixes/map_uses.h` reads it.
pub const USES: &str = "offload_opt.uses";

/// On the map that brings a kernel the value of its `thread_limit`.
pub const THREAD_LIMIT: &str = "offload_opt.thread_limit";

/// On a map that brings a kernel the value of a clause of its `teams`.
pub const TEAMS_CLAUSE: &str = "offload_opt.teams_clause";

/// On a map of the launch's own copy of a private variable.
pub const PACKED: &str = "offload_opt.packed";

/// On the map of a structure that is cut down to room for some components: the bytes of the whole.
pub const NARROWED: &str = "offload_opt.narrowed";

/// On a data directive that leaves the host's descriptors as they are.
pub const KEEPS_DESCRIPTORS: &str = "offload_opt.keeps_descriptors";

/// On a copy at the start of a GPU's kernel, by which every thread writes the same bytes.
pub const SAME_IN_EACH_THREAD: &str = "offload_opt.same_in_each_thread";

/// On a map whose mapper adds no data but whole allocatable components.
pub const OWNED_DATA: &str = "offload_opt.owned_data";

/// On the load of a scalar for a launch, which must get the device's value if the scalar is `declare target`.
pub const DEVICE_VALUE: &str = "offload_opt.device_value";

/// On a map that finds a `declare target` scalar, and has no bytes for any other. Also on the kernel's selection of
/// that scalar or its own copy.
pub const DECLARED_SCALAR: &str = "offload_opt.declared_scalar";

/// On a construct that an early repair has changed, whose name follows. `native/early/report.h` sets it.
pub const REPAIRED_EARLY: &str = "offload_opt.repaired.";

/// On a module that must have a site for a fix of LLVM IR, whose name follows. `native/fixes/table.h` reads it.
pub const EXPECTS: &str = "offload_opt.expects.";

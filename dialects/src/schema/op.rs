//! The names of the operations that we read or build.

/// Bytes, as to match the name of each operation as text would check its UTF-8 each time.
pub type Name = &'static [u8];

pub fn text(name: Name) -> &'static str {
    std::str::from_utf8(name).expect("the names are ASCII")
}

macro_rules! names {
    ($($constant:ident = $name:literal,)*) => {
        $(pub const $constant: Name = $name.as_bytes();)*
        #[cfg(test)]
        pub const ALL: &[Name] = &[$($constant),*];
    };
}

names! {
    ARITH_CONSTANT = "arith.constant",
    BUILTIN_MODULE = "builtin.module",
    FUNC_CALL = "func.call",
    FUNC_CALL_INDIRECT = "func.call_indirect",
    LLVM_ADD = "llvm.add",
    LLVM_ADDRSPACECAST = "llvm.addrspacecast",
    LLVM_ALLOCA = "llvm.alloca",
    LLVM_AND = "llvm.and",
    LLVM_BITCAST = "llvm.bitcast",
    LLVM_BR = "llvm.br",
    LLVM_CALL = "llvm.call",
    LLVM_COND_BR = "llvm.cond_br",
    LLVM_EXTRACTVALUE = "llvm.extractvalue",
    LLVM_FCMP = "llvm.fcmp",
    LLVM_FUNC = "llvm.func",
    LLVM_GETELEMENTPTR = "llvm.getelementptr",
    LLVM_ICMP = "llvm.icmp",
    LLVM_INSERTVALUE = "llvm.insertvalue",
    LLVM_INTR_DBG_DECLARE = "llvm.intr.dbg.declare",
    LLVM_INTR_DBG_LABEL = "llvm.intr.dbg.label",
    LLVM_INTR_DBG_VALUE = "llvm.intr.dbg.value",
    LLVM_INTR_MEMCPY = "llvm.intr.memcpy",
    LLVM_INTR_MEMMOVE = "llvm.intr.memmove",
    LLVM_INTR_MEMSET = "llvm.intr.memset",
    LLVM_INTR_STACKRESTORE = "llvm.intr.stackrestore",
    LLVM_INTR_STACKSAVE = "llvm.intr.stacksave",
    LLVM_INTTOPTR = "llvm.inttoptr",
    LLVM_INVOKE = "llvm.invoke",
    LLVM_LOAD = "llvm.load",
    LLVM_MLIR_ADDRESSOF = "llvm.mlir.addressof",
    LLVM_MLIR_CONSTANT = "llvm.mlir.constant",
    LLVM_MLIR_GLOBAL = "llvm.mlir.global",
    LLVM_MLIR_UNDEF = "llvm.mlir.undef",
    LLVM_MLIR_ZERO = "llvm.mlir.zero",
    LLVM_MUL = "llvm.mul",
    LLVM_OR = "llvm.or",
    LLVM_PTRTOINT = "llvm.ptrtoint",
    LLVM_RETURN = "llvm.return",
    LLVM_SDIV = "llvm.sdiv",
    LLVM_SELECT = "llvm.select",
    LLVM_SEXT = "llvm.sext",
    LLVM_STORE = "llvm.store",
    LLVM_SUB = "llvm.sub",
    LLVM_SWITCH = "llvm.switch",
    LLVM_TRUNC = "llvm.trunc",
    LLVM_UNREACHABLE = "llvm.unreachable",
    OMP_ATOMIC_UPDATE = "omp.atomic.update",
    OMP_ATOMIC_WRITE = "omp.atomic.write",
    OMP_BARRIER = "omp.barrier",
    OMP_CRITICAL = "omp.critical",
    OMP_DECLARE_MAPPER = "omp.declare_mapper",
    OMP_DECLARE_REDUCTION = "omp.declare_reduction",
    OMP_DECLARE_MAPPER_INFO = "omp.declare_mapper.info",
    OMP_DISTRIBUTE = "omp.distribute",
    OMP_FLUSH = "omp.flush",
    OMP_LOOP_NEST = "omp.loop_nest",
    OMP_MAP_BOUNDS = "omp.map.bounds",
    OMP_MAP_INFO = "omp.map.info",
    OMP_PARALLEL = "omp.parallel",
    OMP_PRIVATE = "omp.private",
    OMP_SECTIONS = "omp.sections",
    OMP_SIMD = "omp.simd",
    OMP_SINGLE = "omp.single",
    OMP_TARGET = "omp.target",
    OMP_TARGET_DATA = "omp.target_data",
    OMP_TARGET_ENTER_DATA = "omp.target_enter_data",
    OMP_TARGET_EXIT_DATA = "omp.target_exit_data",
    OMP_TARGET_UPDATE = "omp.target_update",
    OMP_TASK = "omp.task",
    OMP_TASKGROUP = "omp.taskgroup",
    OMP_TASKLOOP = "omp.taskloop",
    OMP_TASKWAIT = "omp.taskwait",
    OMP_TEAMS = "omp.teams",
    OMP_TERMINATOR = "omp.terminator",
    OMP_WORKSHARE = "omp.workshare",
    OMP_WSLOOP = "omp.wsloop",
    OMP_YIELD = "omp.yield",
    SCF_FOR = "scf.for",
    SCF_PARALLEL = "scf.parallel",
    SCF_WHILE = "scf.while",
}

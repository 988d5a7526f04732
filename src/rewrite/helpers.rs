//! Calls of the functions that `runtime/abi.h` declares. A helper's body, or its runtime's declaration, comes into
//! the module on its first use.

use crate::program::Program;
use dialects::{
    ir::{Builder, Op, Value},
    llvm::{Call, Signature},
    omp::Construct,
};
use native::abi;

macro_rules! helpers {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Helper {
            $($variant,)*
        }

        impl Helper {
            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

helpers! {
    CheckAllocation = "check_allocation",
    CopyElements = "copy_elements",
    UpdateOne = "update_one",
    ExitOne = "exit_one",
    DeviceAddress = "device_address",
    CurrentDevice = "current_device",
    ReadDeclared = "read_declared",
    ChooseDevice = "choose_device",
    DynamicSize = "dynamic_size",
    ReleaseComponent = "release_component",
    IsResident = "is_resident",
    LockObject = "lock_object",
    UnlockObject = "unlock_object",
    LockReductions = "lock_reductions",
    UnlockReductions = "unlock_reductions",
    TeamThreadLimit = "team_thread_limit",
    BeginThreadLimit = "begin_thread_limit",
    EndThreadLimit = "end_thread_limit",
    IsPartlyResident = "is_partly_resident",
    SendFields = "send_fields",
    UpdateRuns = "update_runs",
    CountReference = "count_reference",
    TakeReferences = "take_references",
    SettleReferences = "settle_references",
    NoteAttached = "note_attached",
    SaveDescriptors = "save_descriptors",
    RestoreDescriptors = "restore_descriptors",
    MapDerived = "map_derived",
    MapBytes = "map_bytes",
    MapInPlace = "map_in_place",
    MapPointee = "map_pointee",
    ResidencyOverwrites = "residency_overwrites",
    LabelNext = "label_next",
    CpuLimitThreads = "cpu_limit_threads",
    CpuTeamsClauses = "cpu_teams_clauses",
    CpuLoopClauses = "cpu_loop_clauses",
}

impl Helper {
    pub fn is_in(self, program: &Program) -> bool {
        program.symbols.get(&self.symbol()).is_some()
    }

    pub fn is_called_by(self, op: Op) -> bool {
        Call::cast(op).and_then(Call::callee).and_then(|name| name.strip_prefix(native::prefix())) == Some(self.name())
    }

    /// Panics unless the arguments have the types that `abi.h` declares.
    pub fn call<'m>(
        self,
        program: &mut Program<'m>,
        builder: Builder<'_, 'm>,
        arguments: &[Value<'m>],
    ) -> Option<Value<'m>> {
        let symbol = self.symbol();
        if !self.is_in(program) {
            native::link_helper(builder.rewriter(), &symbol);
            program.symbols.insert_appended(program.module);
        }
        let function = program.function(&symbol).expect("it has been linked");
        let parameters = arguments.iter().map(|argument| argument.ty()).collect();
        let signature = Signature { parameters, result: function.result() };
        assert!(signature.ty(&program.types) == function.ty(), "{symbol} has the type {}", function.ty());
        builder.call(function, &signature, arguments)
    }

    /// For a helper that starts with the `if` and `device` clauses of a construct.
    pub fn call_for<'m>(
        self,
        program: &mut Program<'m>,
        builder: Builder<'_, 'm>,
        construct: Construct<'m>,
        arguments: &[Value<'m>],
    ) -> Option<Value<'m>> {
        self.call(program, builder, &[&clauses(builder, construct), arguments].concat())
    }

    fn symbol(self) -> String {
        [native::prefix(), self.name()].concat()
    }
}

/// The values of `if` and `device`.
pub fn clauses<'m>(builder: Builder<'_, 'm>, construct: Construct<'m>) -> [Value<'m>; 2] {
    let device =
        construct.device().map_or_else(|| builder.constant(64, abi::DEFAULT_DEVICE), |id| builder.resize(id, 64));
    [construct.condition().unwrap_or_else(|| builder.constant(1, 1)), device]
}

//! The groups into which the operands of an operation fall.

use super::op;

/// Each has the name of its accessor in MLIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Segment {
    AlignedVars, AllocateVars, AllocatorVars, CopyprivateVars, DependVars, Device, DistScheduleChunkSize, EventHandle,
    Final, Grainsize, HasDeviceAddrVars, HostEvalVars, IfExpr, InReductionVars, IsDevicePtrVars, LinearStepVars,
    LinearVars, MapVars, NontemporalVars, NumTasks, NumTeamsLower, NumTeamsUpper, NumThreads, Priority, PrivateVars,
    ReductionVars, ScheduleChunk, ThreadLimit, UseDeviceAddrVars, UseDevicePtrVars,
    VarPtr, VarPtrPtr, Members, Bounds,
    LowerBound, UpperBound, Extent, Stride, StartIdx,
    CalleeOperands, OpBundleOperands,
    Condition, TrueDestOperands, FalseDestOperands,
}

use Segment::*;

impl Segment {
    /// The segments whose operands have block arguments, in the order of those, up to the last that we read.
    pub const WITH_ARGUMENTS: [Self; 5] = [HasDeviceAddrVars, HostEvalVars, InReductionVars, MapVars, PrivateVars];

    /// The segments of the operation called `name`, in order. None are listed for one whose segments we never use.
    #[rustfmt::skip]
    pub fn all_of(name: &[u8]) -> &'static [Self] {
        match name {
            op::OMP_MAP_INFO => &[VarPtr, VarPtrPtr, Members, Bounds],
            op::OMP_MAP_BOUNDS => &[LowerBound, UpperBound, Extent, Stride, StartIdx],
            op::OMP_TARGET => &[
                AllocateVars, AllocatorVars, DependVars, Device, HasDeviceAddrVars, HostEvalVars, IfExpr,
                InReductionVars, IsDevicePtrVars, MapVars, PrivateVars, ThreadLimit,
            ],
            op::OMP_TARGET_DATA => &[Device, IfExpr, MapVars, UseDeviceAddrVars, UseDevicePtrVars],
            op::OMP_TARGET_ENTER_DATA | op::OMP_TARGET_EXIT_DATA | op::OMP_TARGET_UPDATE => {
                &[DependVars, Device, IfExpr, MapVars]
            }
            op::OMP_TASK => &[
                AllocateVars, AllocatorVars, DependVars, Final, IfExpr, InReductionVars, Priority, PrivateVars,
                EventHandle,
            ],
            op::OMP_TASKLOOP => &[
                AllocateVars, AllocatorVars, Final, Grainsize, IfExpr, InReductionVars, NumTasks, Priority, PrivateVars,
                ReductionVars,
            ],
            op::OMP_SECTIONS => &[AllocateVars, AllocatorVars, PrivateVars, ReductionVars],
            op::OMP_DISTRIBUTE => &[AllocateVars, AllocatorVars, DistScheduleChunkSize, PrivateVars],
            op::OMP_SINGLE => &[AllocateVars, AllocatorVars, CopyprivateVars, PrivateVars],
            op::OMP_PARALLEL => &[AllocateVars, AllocatorVars, IfExpr, NumThreads, PrivateVars, ReductionVars],
            op::OMP_WSLOOP => &[
                AllocateVars, AllocatorVars, LinearVars, LinearStepVars, PrivateVars, ReductionVars, ScheduleChunk,
            ],
            op::OMP_TEAMS => &[
                AllocateVars, AllocatorVars, IfExpr, NumTeamsLower, NumTeamsUpper, PrivateVars, ReductionVars,
                ThreadLimit,
            ],
            op::OMP_SIMD => &[
                AlignedVars, IfExpr, LinearVars, LinearStepVars, NontemporalVars, PrivateVars, ReductionVars,
            ],
            op::LLVM_CALL => &[CalleeOperands, OpBundleOperands],
            op::LLVM_COND_BR => &[Condition, TrueDestOperands, FalseDestOperands],
            _ => &[],
        }
    }
}

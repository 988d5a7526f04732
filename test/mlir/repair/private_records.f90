! The host's privatizer learns to free the components, and the device's also to set them up.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -c -save-temps %s --offload-report=json | FileCheck %s --check-prefix=WHY
! RUN: cat private_records-host-*-offload-after.mlir | FileCheck %s
! RUN: cat private_records-*-offload-device-after.mlir | FileCheck %s
! RUN: cat private_records-*-offload-device-before.mlir | not grep _FortranAInitialize
!
! Without a plan no kernel changes, and a second run changes nothing.
! RUN: cat private_records-host-*-offload-before.mlir | offload-opt --allow-unregistered-dialect \
! RUN:   --omp-repair-private-records --offload-report=json -o out.mlir | FileCheck %s --check-prefix=ALONE
! RUN: cat private_records-host-*-offload-after.mlir | offload-opt --allow-unregistered-dialect \
! RUN:   --omp-repair-private-records --offload-report=json -o out.mlir | not grep omp-repair
! WHY: "code":"owns_components"
! WHY-NOT: "code":"owns_components"
! ALONE: "applied":false,"code":"no_plan"
! CHECK-LABEL: omp.private {type = firstprivate} @_QFlaunchEb_firstprivate
! CHECK: llvm.call @_FortranAInitialize(
! CHECK: } copy {
! CHECK: } dealloc {
! CHECK: llvm.call @_FortranADestroyWithoutFinalization(
subroutine launch(seen)
  type :: bag
    integer :: tag
    real, allocatable :: items(:)
  end type
  type(bag) :: b, scratch
  integer :: seen
  !$omp target firstprivate(b) map(from: seen)
  seen = b%tag
  !$omp end target
  ! This kernel uses no allocatable component, and so needs no runtime on the device.
  !$omp target private(scratch) map(from: seen)
  scratch%tag = 1
  seen = scratch%tag
  !$omp end target
end subroutine

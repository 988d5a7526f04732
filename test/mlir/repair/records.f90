! Each entry that holds whole records gets our mapper, the user's, or none.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -fopenmp-version=52 -c -save-temps %s --offload-report=json | FileCheck %s --check-prefix=WHY
! RUN: cat records-host-*-offload-after.mlir > after.mlir && FileCheck %s < after.mlir
! RUN: cat records-host-*-offload-plan.json | FileCheck %s --check-prefix=PLAN
! RUN: offload-flang %cpu -fopenmp-version=52 -c %s --offload-report --offload-disable-pass=omp-repair-records | not grep omp-repair-records
!
! A second run changes nothing.
! RUN: cat records-host-*-offload-before.mlir > before.mlir
! RUN: offload-opt --allow-unregistered-dialect --mlir-print-debuginfo --omp-repair-records before.mlir -o once.mlir
! RUN: offload-opt --allow-unregistered-dialect --omp-repair-records once.mlir -o twice.mlir
! RUN: offload-opt --allow-unregistered-dialect once.mlir | diff - twice.mlir
module shapes
  implicit none
  type :: series
    integer :: n
    real, allocatable :: used(:), unused(:)
  end type
  type :: point
    real :: x, y
  end type
  type :: window
    real, pointer :: p(:)
  end type
  !$omp declare mapper(window :: w) map(w%p)
contains
  ! CHECK-LABEL: llvm.func @_QMshapesPonly_component
  ! CHECK: {name = "s", partial_map = true}
  subroutine only_component(s)
    type(series) :: s
    !$omp target
    s%used(1) = 1
    !$omp end target
  end subroutine

  ! CHECK-LABEL: llvm.func @_QMshapesPwith_scalar
  ! CHECK: %[[S:[0-9]+]] = omp.map.info {{.*}} map_clauses(implicit, tofrom) capture(ByRef) mapper(@offload_opt._QMshapesTseries) -> !llvm.ptr {name = "s", offload_opt.owned_data}
  ! CHECK-NEXT: omp.target map_entries(%[[S]] -> %{{[a-z0-9]+}} : !llvm.ptr)
  ! WHY: "code":"mapped_whole_record"
  ! PLAN: "kind": "within"
  ! PLAN: "start": 0,
  ! PLAN-NEXT: "end": 56
  subroutine with_scalar(s)
    type(series) :: s
    !$omp target
    s%used(1) = s%n
    !$omp end target
  end subroutine

  ! CHECK-LABEL: llvm.func @_QMshapesPupdates
  ! CHECK: map_clauses(to) capture(ByRef) mapper(@offload_opt.{{.*}} {name = "s", offload_opt.owned_data}
  ! CHECK: map_clauses(to) capture(ByRef) mapper(@_QQMshapeswindow_omp_default_mapper) {{.*}} {name = "w"}
  ! WHY: "code":"mapped_components"
  ! WHY: "code":"declared_mapper"
  subroutine updates(s, w)
    type(series) :: s
    type(window) :: w
    !$omp target update to(s)
    !$omp target update to(w)
  end subroutine

  ! CHECK-LABEL: llvm.func @_QMshapesPplain
  ! CHECK-NOT: mapper(
  ! CHECK: omp.target_enter_data
  ! WHY: "code":"one_block"
  subroutine plain(points)
    type(point), allocatable :: points(:)
    !$omp target enter data map(to: points)
  end subroutine
end module
! CHECK: omp.declare_mapper @offload_opt._QMshapesTseries
! CHECK: llvm.func internal @".omp_mapper.offload_opt._QMshapesTseries"
! CHECK: llvm.call @__tgt_push_mapper_component

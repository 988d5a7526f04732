! Listed components get their own storage, one entry, and no company.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -c -save-temps %s --offload-report=json 2> warnings | FileCheck %s --check-prefix=WHY
! RUN: not grep 'warning: flang' warnings
! RUN: cat components-host-*-offload-after.mlir | FileCheck %s
!
! A second run changes nothing.
! RUN: cat components-host-*-offload-before.mlir > before.mlir
! RUN: offload-opt --allow-unregistered-dialect --mlir-print-debuginfo --omp-repair-components before.mlir -o once.mlir
! RUN: offload-opt --allow-unregistered-dialect --omp-repair-components once.mlir -o twice.mlir
! RUN: offload-opt --allow-unregistered-dialect once.mlir | diff - twice.mlir
module grids
  implicit none
  type :: grid
    integer :: n
    real :: edge(0:7)
    real, allocatable :: u(:)
  end type
  type :: level
    type(grid) :: patches(2)
  end type
contains
  ! CHECK-LABEL: llvm.func @_QMgridsPlower_bound
  ! CHECK: %[[EDGE:[0-9]+]] = omp.map.info {{.*}} !llvm.array<8 x f32>) map_clauses(to) capture(ByRef) -> !llvm.ptr {name = "g%edge"}
  ! CHECK: members(%[[EDGE]] : [1] : !llvm.ptr)
  ! WHY: "code":"readdressed"
  subroutine lower_bound(g)
    type(grid) :: g
    !$omp target enter data map(to: g%edge)
  end subroutine

  ! CHECK-LABEL: llvm.func @_QMgridsPoptional_record
  ! CHECK: omp.map.info var_ptr(%{{[0-9]+}} : !llvm.ptr, i8) map_clauses(to) capture(ByRef) var_ptr_ptr
  ! WHY: "code":"readdressed"
  ! WHY: "code":"readdressed"
  subroutine optional_record(g)
    type(grid), allocatable, optional :: g
    !$omp target enter data map(to: g%u)
    !$omp target enter data map(to: g%u(2:3))
  end subroutine

  ! CHECK-LABEL: llvm.func @_QMgridsPsiblings
  ! CHECK: members({{.*}} : [0, 0] : !llvm.ptr)
  ! CHECK: omp.target_update
  ! CHECK: i8) map_clauses(storage) capture(ByRef) var_ptr_ptr
  ! CHECK: omp.target_exit_data
  ! WHY-COUNT-2: "code":"spared_siblings"
  subroutine siblings(g)
    type(grid), allocatable :: g
    !$omp target update from(g%n)
    !$omp target exit data map(from: g%n)
  end subroutine

  ! Two more parts mark the ends of the room.
  ! CHECK-LABEL: llvm.func @_QMgridsPelements
  ! CHECK: members({{.*}} : [-1], [0, 0], [0, 2], [0, 2, 0], [2147483647] :
  ! WHY: "code":"readdressed"
  subroutine elements(l)
    type(level) :: l
    !$omp target enter data map(to: l%patches(2)%n, l%patches(1)%u)
  end subroutine

  ! CHECK-LABEL: llvm.func internal @_QMgridsFouterPinner
  ! CHECK: members({{.*}} : [2], [2, 0], [0] :
  ! WHY: "code":"joined_components"
  subroutine outer(g)
    type(grid) :: g
    call inner()
  contains
    subroutine inner()
      !$omp target map(tofrom: g%u) map(to: g%n)
      g%u(1) = g%n
      !$omp end target
    end subroutine
  end subroutine
end module

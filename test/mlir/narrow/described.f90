! RUN: mkdir -p %t
! RUN: offload-flang %cpu -fopenmp-version=52 -c -save-temps=obj --offload-passes=omp-narrow-struct-maps --offload-report %s -o %t/x.o | FileCheck %s
! RUN: cat %t/*-offload-after.mlir | FileCheck %s --check-prefix=IR
! A second run finds nothing to do.
! RUN: cat %t/*-offload-after.mlir | offload-opt --allow-unregistered-dialect --mlir-print-debuginfo -o %t/once
! RUN: offload-opt --allow-unregistered-dialect --mlir-print-debuginfo --omp-narrow-struct-maps %t/once | diff %t/once -
! Without locations, listed and unlisted structures look alike.
! RUN: cat %t/*-offload-before.mlir | offload-opt --allow-unregistered-dialect -o %t/bare
! RUN: offload-opt --allow-unregistered-dialect --omp-narrow-struct-maps --offload-report %t/bare -o %t/same | FileCheck %s --check-prefix=BARE
! RUN: diff %t/bare %t/same
! BARE: declined: the module has no named locations
module shapes
  type :: box
    integer :: scale, ballast(1000)
    integer, pointer :: cells(:)
  end type
  type :: wrapped
    integer :: scale, cells(4)
  end type
  interface
    subroutine inspect(s)
      import
      !$omp declare target
      type(box) :: s
    end subroutine
  end interface
contains
  subroutine narrowed(s, o)
    type(box), pointer :: s
    class(box) :: o
    ! CHECK: :[[@LINE+7]]: target
    ! CHECK-COUNT-2: maps: maps only the listed components
    ! IR: llvm.mlir.constant(4008 : i64)
    ! IR: llvm.mlir.constant(4056 : i64)
    ! IR: omp.map.info var_ptr(%arg0 : !llvm.ptr, i8) map_clauses(present, storage) {{.*}} bounds(
    ! IR: omp.map.info var_ptr({{.*}}, i8) map_clauses(storage) {{.*}} bounds(
    ! IR: omp.target
    !$omp target map(present, from: s%cells) map(to: o%scale)
    s%cells(1) = o%scale
    !$omp end target
  end subroutine

  subroutine kept(s, k)
    type(box), pointer :: s
    ! CHECK: declined: the whole structure is mapped on purpose
    !$omp target map(s, s%cells)
    s%cells(1) = 1
    !$omp end target
    ! CHECK: declined: the kernel may use components that are not listed
    !$omp target map(s%cells)
    s%cells(1) = s%scale
    !$omp end target
    ! CHECK: declined: the kernel may use components that are not listed
    !$omp target map(s%cells)
    s%cells(1) = s%ballast(k)
    !$omp end target
    ! CHECK: declined: the kernel may use components that are not listed
    !$omp target map(s%cells)
    call inspect(s)
    !$omp end target
    ! CHECK: declined: a listed component is a section
    !$omp target map(s%ballast(2:3))
    s%ballast(2) = 1
    !$omp end target
    ! CHECK: target enter data
    ! CHECK-NOT: omp-narrow
    ! CHECK: total
    !$omp target enter data map(to: s%cells)
  end subroutine

  subroutine kept_too(many, s)
    type(box), allocatable :: many(:)
    type(box), pointer :: s
    ! CHECK: declined: it is an array of structures
    !$omp target map(many(2)%scale)
    many(2)%scale = 1
    !$omp end target
    ! CHECK: declined: an entry has a mapper or a special modifier
    !$omp target map(ompx_hold, to: s%scale)
    s%scale = 1
    !$omp end target
  end subroutine
end module

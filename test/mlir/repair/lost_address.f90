! flang drops the address of a part of an optional allocatable structure. Where nothing shows it, the compile stops.
! RUN: mkdir -p %t && cd %t
! RUN: not offload-flang %cpu -c %s 2>&1 | FileCheck %s --implicit-check-not=error:
! RUN: offload-flang -fopenmp -c %s
subroutine enter(m)
  type :: block
    sequence
    integer :: n
    integer, allocatable :: u(:)
  end type
  type :: mesh
    sequence
    type(block), allocatable :: blocks(:)
  end type
  type(mesh), allocatable, optional :: m
  !$omp target enter data map(to: m%blocks(2)%u)
  ! CHECK: lost_address.f90:[[@LINE+2]]:{{.*}} error: flang maps the wrong storage for 'm%blocks(2
  ! CHECK: help: move the directive to a routine in which the structure is not optional
  !$omp target enter data map(to: m%blocks(2)%n)
end subroutine

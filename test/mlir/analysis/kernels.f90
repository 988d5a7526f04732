! RUN: rm -rf %t && mkdir %t && offload-flang %cpu -save-temps=obj -c %s -o %t/object.o
! RUN: offload-opt --allow-unregistered-dialect --omp-print-kernels %t/*-offload-before.mlir -o /dev/null 2>&1 \
! RUN:   | grep remark: | FileCheck %s
subroutine needs(source, sink, idle, n)
  integer :: source(:), sink(:), idle(10), n, i, fixed(4)
  integer, allocatable :: grown(:)
  ! CHECK-NOT:  by name
  ! CHECK:      source: only read
  ! CHECK-NEXT: idle: unused
  ! CHECK-NEXT: n: only read
  ! CHECK-NEXT: sink: may be written
  ! CHECK-NEXT: fixed: private inside{{$}}
  ! CHECK-NEXT: grown: private inside, with its shape
  !$omp target teams distribute parallel do map(to: source, idle, n) map(from: sink) private(fixed, grown)
  do i = 1, n
    fixed(1) = source(i)
    grown(1) = fixed(1)
    sink(i) = grown(1)
  end do
  ! CHECK-NEXT: it may find data by name
  ! CHECK-NEXT: idle: may be written
  !$omp target map(to: idle)
  call unknown(idle)
  !$omp end target
end subroutine

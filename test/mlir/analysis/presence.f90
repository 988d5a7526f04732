! RUN: rm -rf %t && mkdir %t && offload-flang %cpu -save-temps=obj -c %s -o %t/object.o
! RUN: offload-opt --allow-unregistered-dialect --omp-print-presence %t/*-offload-before.mlir -o /dev/null 2>&1 \
! RUN:   | grep remark: | FileCheck %s
subroutine counts(a, n, leave)
  integer :: a(10), n, step, local(10)
  logical :: leave
  !$omp target enter data map(to: a)
  !$omp target enter data map(to: a)
  !$omp target data map(a)
  ! CHECK:      :[[@LINE+2]]:{{.*}} a(2:3): entered 2, in regions 1
  ! CHECK-NEXT: :[[@LINE+1]]:{{.*}} local: never resident
  !$omp target update to(a(2:3), local)
  !$omp end target data
  if (leave) then
    !$omp target exit data map(release: a)
  else
    ! CHECK: :[[@LINE+1]]:{{.*}} a: entered 2, in regions 0
    !$omp target update to(a)
  end if
  ! CHECK: :[[@LINE+1]]:{{.*}} a: entered 1, in regions 0
  !$omp target update to(a)
  do step = 1, n
    ! An exit further down comes before the second trip.
    ! CHECK: :[[@LINE+1]]:{{.*}} a: entered 0, in regions 0
    !$omp target update to(a)
    !$omp target exit data map(delete: a)
  end do
end subroutine

subroutine sections(a)
  integer :: a(10)
  !$omp target enter data map(to: a(1:5))
  ! CHECK: a(2:4): entered 1
  ! CHECK: a(6:10): entered 0
  !$omp target update to(a(2:4), a(6:10))
end subroutine

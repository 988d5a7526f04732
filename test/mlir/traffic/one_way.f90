! What the report says of data that moves one way only, or not at all, and that each pass can be switched off.
! RUN: offload-flang %cpu -O1 -g -c %s -o %t.o --offload-report --offload-disable-pass=omp-keep-data | FileCheck %s
! RUN: offload-flang %cpu -O1 -c %s -o %t.o --offload-report \
! RUN:   --offload-disable-pass=omp-lend-read-only-data,omp-skip-overwritten-data,omp-skip-unreached-data \
! RUN:   | not grep -e omp-lend -e omp-skip-overwritten -e omp-skip-unreached
subroutine one_way(new, old, gathered, order, spare, n)
  integer :: n, order(n), i
  real :: new(n), old(n), gathered(n), spare(n)
  interface
    real function weight(i)
      !$omp declare target
      integer :: i
    end function
  end interface
  ! CHECK: omp-skip-unreached-data: not mapped
  !$omp target data map(to: spare, order)
  ! CHECK:      {{^}}  new
  ! CHECK-NEXT: omp-skip-overwritten-data: not sent if the loops cover all of it
  ! CHECK-NEXT: {{^}}  old
  ! CHECK-NEXT: omp-lend-read-only-data: only read: not copied back
  ! CHECK-NEXT: {{^}}  gathered
  ! CHECK-NEXT: omp-lend-read-only-data: only read
  !$omp target teams distribute parallel do
  do i = 1, n
    new(i) = old(i) + gathered(order(i))
  end do
  !$omp end target data
  ! CHECK:      {{^}}  new
  ! CHECK-NEXT: {{^}}  old
  ! CHECK-NEXT: omp-lend-read-only-data: only read
  !$omp target teams distribute parallel do
  do i = 1, n
    new(i) = old(i) * weight(i)
  end do
end subroutine

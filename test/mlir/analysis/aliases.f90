! RUN: rm -rf %t && mkdir %t && offload-flang %cpu -save-temps=obj -c %s -o %t/object.o
! RUN: offload-opt --allow-unregistered-dialect --omp-print-aliases %t/*-offload-before.mlir -o /dev/null 2>&1 \
! RUN:   | grep remark: | FileCheck %s
subroutine locals
  integer :: a(10), b(10)
  ! CHECK:      a, b: no alias{{$}}
  ! CHECK-NEXT: a, a: must alias
  !$omp target enter data map(to: a, b) map(alloc: a)
end subroutine

subroutine dummies(x, y, p, q)
  integer :: x(:), y(:)
  integer, pointer :: p(:), q(:)
  ! CHECK: x, y: no alias, but may share what is only read
  !$omp target update to(x, y)
  ! CHECK-NEXT: p, q: may alias
  !$omp target update to(p, q)
end subroutine

subroutine pointers
  integer, target :: seen(10), unseen(10)
  integer, pointer :: p(:)
  p => seen
  ! CHECK-NEXT: p, seen: may alias
  ! CHECK-NEXT: p, unseen: no alias{{$}}
  !$omp target update to(p, seen, unseen)
end subroutine

! A pointer that comes from unknown code may lead to whatever such code has been given.
subroutine escapes(p)
  integer, pointer :: p(:)
  integer, target :: given(10), kept(10)
  call unknown(given)
  ! CHECK: p, given: may alias
  ! CHECK-NEXT: p, kept: no alias{{$}}
  !$omp target update to(p, given, kept)
end subroutine

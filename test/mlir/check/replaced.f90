! move_alloc and assignment free storage too, and the advice fits the clause.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu --offload-check -c %s 2>&1 | FileCheck %s --implicit-check-not=warning:
! RUN: offload-flang -fopenmp -O2 --offload-check -c %s 2>&1 | FileCheck %s --implicit-check-not=warning:
subroutine moved_in_flight(a, bigger)
  real, allocatable :: a(:), bigger(:)
  ! CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: 'a' may be deallocated while this deferred target still uses it
  ! CHECK: note: 'a' is deallocated by move_alloc here
  !$omp target nowait map(tofrom: a)
  a(1) = 1
  !$omp end target
  call move_alloc(bigger, a)
  !$omp taskwait
end subroutine

subroutine assigned_in_flight(a, b)
  real, allocatable :: a(:)
  real :: b(:)
  ! CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: 'a' may be deallocated while this deferred target still uses it
  ! CHECK: note: 'a' may be reallocated by the assignment here
  !$omp target nowait map(tofrom: a)
  a(1) = 1
  !$omp end target
  a = b
  !$omp taskwait
end subroutine

subroutine grown_while_mapped(a, b, c)
  real, allocatable :: a(:), b(:), c(:)
  ! CHECK: :[[@LINE+5]]:{{[0-9]+}}: warning: the storage of 'a' may be freed while it is still mapped
  ! CHECK: note: 'a' is reallocated by the assignment here
  ! CHECK: help: put `!$omp target exit data map(delete: a)` before that line, and enter 'a' again after it
  ! CHECK: warning: the storage of 'b' may be freed while it is still mapped
  ! CHECK: note: 'b' is deallocated by move_alloc here
  !$omp target enter data map(to: a, b)
  a = [a, 1.0]
  call move_alloc(c, b)
end subroutine

subroutine advice()
  type :: grid
    real :: cells(10), other
  end type
  type(grid) :: mesh
  real :: given(10), result(10)
  ! CHECK: warning: the local 'mesh'
  ! CHECK: help: put `!$omp target exit data map(delete: mesh%cells)` before that point
  !$omp target enter data map(to: mesh%cells)
  ! CHECK: warning: the local 'given' may die
  ! CHECK: help: put `!$omp taskwait` before that point, or make 'given' firstprivate{{$}}
  ! CHECK: warning: the local 'result' may die
  ! CHECK: help: put `!$omp taskwait` before that point{{$}}
  !$omp target nowait map(to: given) map(from: result)
  result(1) = given(1)
  !$omp end target
end subroutine

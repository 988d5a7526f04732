! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu --offload-check -c %s -save-temps 2>&1 | FileCheck %s --implicit-check-not=warning:
! The passes mend none of these.
! RUN: cat *-offload-after.mlir | offload-opt --allow-unregistered-dialect --omp-check-lifetimes -o /dev/null 2>&1 | FileCheck %s
! RUN: rm bugs.o
! RUN: not offload-flang -fopenmp --offload-check=error -c %s 2>&1 | FileCheck %s --check-prefix=ERROR
! RUN: not test -e bugs.o
! ERROR: error: the local 'work' may die

subroutine plain_return()
  integer :: work(10)
  ! CHECK: bugs.f90:[[@LINE+5]]:{{[0-9]+}}: warning: the local 'work' may die while this deferred target still uses it
  ! CHECK: omp target nowait map(work)
  ! CHECK: bugs.f90:[[@LINE+6]]:{{[0-9]+}}: note: 'work' dies here
  ! CHECK: end subroutine
  ! CHECK: help: put `!$omp taskwait` before that point
  !$omp target nowait map(work)
  work(1) = 1
  !$omp end target
end subroutine

subroutine early_return(n)
  integer :: n, automatic(n)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'automatic' may die
  !$omp target nowait
  automatic(1) = 1
  !$omp end target
  if (n > 5) return
  !$omp taskwait
end subroutine

subroutine wait_comes_before(n)
  integer :: n, i, work(10)
  do i = 1, n
    !$omp taskwait
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'work' may die while this deferred target update
    !$omp target update nowait to(work)
  end do
  print *, n
end subroutine

subroutine wrong_taskgroup()
  type pair
    integer :: left(4), right(4)
  end type
  type(pair) :: s
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 's' may die
  !$omp target nowait map(s%left)
  s%left = 1
  !$omp end target
  !$omp taskgroup
  !$omp end taskgroup
  !$omp parallel
  !$omp taskwait
  !$omp end parallel
end subroutine

subroutine grandchild()
  integer :: work(10)
  !$omp task default(shared)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'work' may die
  !$omp target nowait map(work)
  work(1) = 1
  !$omp end target
  !$omp end task
  !$omp taskwait
end subroutine

subroutine in_a_task()
  integer :: work(10)
  !$omp task default(shared)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'work' may die
  !$omp target map(work)
  work(1) = 1
  !$omp end target
  !$omp end task
end subroutine

subroutine private_to_a_region()
  !$omp parallel
  block
    integer :: mine(4)
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'mine' may die
    !$omp target nowait map(mine)
    mine(1) = 1
    !$omp end target
  end block
  !$omp end parallel
end subroutine

subroutine deallocated(field, early)
  integer, allocatable :: field(:)
  logical :: early
  ! CHECK: :[[@LINE+2]]:{{.*}} warning: 'field' may be deallocated while this deferred target still uses it
  ! CHECK: :[[@LINE+4]]:{{.*}} note: 'field' is deallocated here
  !$omp target nowait map(field)
  field(1) = 1
  !$omp end target
  if (early) deallocate(field)
  !$omp taskwait
end subroutine

subroutine deallocated_next_time(n)
  integer :: n, i
  real, pointer :: buffer(:)
  allocate(buffer(n))
  do i = 1, n
    deallocate(buffer)
    allocate(buffer(n))
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: 'buffer' may be deallocated
    !$omp target nowait map(buffer)
    buffer(1) = 1
    !$omp end target
  end do
  !$omp taskwait
end subroutine

subroutine deallocated_on_return()
  integer, allocatable :: field(:)
  allocate(field(4))
  ! CHECK: :[[@LINE+2]]:{{.*}} warning: 'field' may be deallocated
  ! CHECK: :[[@LINE+4]]:{{.*}} note:
  !$omp target nowait
  field(1) = 1
  !$omp end target
end subroutine

subroutine deallocated_component(mesh)
  type grid
    sequence
    integer :: size
    integer, allocatable :: cells(:), other(:)
  end type
  type(grid) :: mesh
  !$omp parallel
  !$omp single
  ! CHECK: :[[@LINE+2]]:{{.*}} warning: 'mesh' may be deallocated
  ! CHECK: :[[@LINE+5]]:{{.*}} note:
  !$omp target nowait map(mesh%cells)
  mesh%cells(1) = 1
  !$omp end target
  deallocate(mesh%other)
  deallocate(mesh%cells)
  !$omp end single
  !$omp end parallel
end subroutine

subroutine left_mapped(n)
  integer :: n, kept(10), dropped(10)
  integer, allocatable :: heap(:)
  allocate(heap(n))
  ! CHECK: :[[@LINE+4]]:{{.*}} warning: the local 'kept' may still be mapped when it dies
  ! CHECK: help: put `!$omp target exit data map(delete: kept)` before that point
  ! CHECK: :[[@LINE+2]]:{{.*}} warning: the local 'heap' may still be mapped
  continue
  !$omp target enter data map(to: kept, dropped, heap)
  !$omp target exit data map(delete: dropped)
  if (n > 1) then
    !$omp target exit data map(delete: kept)
  end if
end subroutine

subroutine left_mapped_in_a_loop(n)
  integer :: n, i, work(10)
  !$omp parallel
  !$omp master
  do i = 1, n
    ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'work' may still be mapped
    !$omp target enter data map(alloc: work)
    if (i == 3) exit
    !$omp target exit data map(release: work)
  end do
  !$omp end master
  !$omp end parallel
end subroutine

subroutine entered_twice_and_left_once
  integer :: twice(10)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'twice' may still be mapped
  !$omp target enter data map(to: twice)
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'twice' may still be mapped
  !$omp target enter data map(to: twice)
  !$omp target exit data map(from: twice)
end subroutine

subroutine given_to_other_files(n)
  integer :: n, fixed(10), automatic(n)
  integer, allocatable :: heap(:)
  allocate(heap(n))
  ! CHECK: :[[@LINE+3]]:{{.*}} warning: the local 'fixed' may still be mapped
  ! CHECK: :[[@LINE+2]]:{{.*}} warning: the local 'automatic' may still be mapped
  ! CHECK: :[[@LINE+1]]:{{.*}} warning: the local 'heap' may still be mapped
  !$omp target enter data map(alloc: fixed, automatic, heap)
  call compute(fixed, automatic, heap)
  call compute_more(fixed, automatic, heap)
end subroutine

! Which private copies are the runtime's buffers, and why the others are not.
! RUN: offload-flang %cpu -c %s -o %t.o --offload-report | FileCheck %s --implicit-check-not=omp-use-private-buffers
subroutine buffered(table, scratch, fixed, z, answer)
  real, allocatable :: table(:), scratch(:)
  real :: fixed(10), answer
  complex(8) :: z
  ! CHECK:      table {{ *}}firstprivate {{ *}}sizeof(table) {{ *}}0
  ! CHECK:      omp-use-private-buffers: the kernel's array is a buffer of the runtime's
  ! CHECK-NEXT: omp-pack-private-data: travels in the launch's one block of small private data
  ! CHECK-NEXT: fixed {{ *}}firstprivate {{ *}}40 {{ *}}0
  ! CHECK:      omp-use-private-buffers: the kernel's array is a buffer of the runtime's
  ! CHECK-NEXT: omp-pack-private-data: travels in the launch's one block of small private data
  ! CHECK-NEXT: z {{ *}}firstprivate {{ *}}0 {{ *}}0
  ! CHECK-NEXT: omp-use-private-buffers: passed as kernel arguments
  ! CHECK-NEXT: scratch {{ *}}private {{ *}}0 {{ *}}0
  ! CHECK:      omp-use-private-buffers: the kernel's array is a buffer of the runtime's
  !$omp target firstprivate(table, fixed, z) private(scratch) map(from: answer)
  scratch(1) = table(1) + fixed(1) + z%re
  answer = scratch(1)
  !$omp end target
  ! CHECK: omp-use-private-buffers: the kernel may deallocate it, so it copies the runtime's buffer to its heap
  ! CHECK: omp-use-private-buffers declined: its descriptor is copied, as the kernel may allocate it or point it elsewhere
  !$omp target firstprivate(table) private(scratch)
  deallocate(table, scratch)
  !$omp end target
end subroutine

subroutine copied(p, answer)
  type :: owner
    real, pointer :: data(:)
  end type
  type(owner) :: owners(2)
  real, pointer :: p(:)
  ! CHECK: omp-use-private-buffers declined: what a private pointer points to is shared data
  ! CHECK: omp-use-private-buffers declined: the kernel makes its own copy, as the type has pointers
  !$omp target firstprivate(p, owners) map(from: answer)
  answer = p(1) + size(owners(1)%data)
  !$omp end target
end subroutine

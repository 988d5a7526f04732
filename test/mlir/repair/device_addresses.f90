! The body looks up the address of a c_ptr and of an array with a descriptor. The clause is right for a plain array.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -fopenmp-version=52 -c -save-temps %s --offload-report | FileCheck %s --check-prefix=WHY
! RUN: cat device_addresses-*-offload-after.mlir | FileCheck %s
! WHY-COUNT-2: omp-repair-device-addresses: the body gets the device's address of its data
! WHY-NOT:     omp-repair-device-addresses
! CHECK:         omp.target_data {{.*}}use_device_addr(%{{[0-9]+}} -> %arg{{[0-9]+}} : !llvm.ptr) {
! CHECK-COUNT-2: llvm.call @offload_opt_v3_device_address
subroutine send(handle, shaped, plain)
  use iso_c_binding
  type(c_ptr) :: handle
  real, target :: shaped(:), plain(4)
  !$omp target data map(to: plain) use_device_ptr(handle) use_device_addr(shaped, plain)
  call library(handle, c_loc(shaped), c_loc(plain))
  !$omp end target data
end subroutine

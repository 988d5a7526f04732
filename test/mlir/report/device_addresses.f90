! The items of has_device_addr are listed, and their descriptors count if they are copied. The profile names them too.
! RUN: offload-flang %cpu -fopenmp-version=52 --offload-report -c %s -o %t.o | FileCheck %s --check-prefix=PASSED
! RUN: offload-flang %cpu -fopenmp-version=52 --offload-disable-pass=omp-pass-descriptors --offload-report --offload-profile \
! RUN:   %s -o %t | FileCheck %s
! RUN: %t 2>&1 | FileCheck %s --check-prefix=PROFILE
! RUN: offload-flang %cpu -fopenmp-version=52 --offload-report=json %s -o %t > %t.json
! RUN: env LIBOMPTARGET_INFO=32 %t 2> %t.log
! RUN: python3 %S/Inputs/compare.py %t.json %t.log
! PASSED: a device address 0 0
! CHECK: a device address 48 0
! CHECK-NEXT: b device address 0 0
! CHECK-NEXT: total 48 0
! PROFILE: target: a 48 B
program device_addresses
  real(8) :: a(100), b(100)
  b = 1
  ! The CPU device can use the host's addresses.
  call copy(a, b)
contains
  subroutine copy(a, b)
    real(8) :: a(:), b(100)
    !$omp target has_device_addr(a, b)
    a(1) = b(1)
    !$omp end target
  end subroutine
end program

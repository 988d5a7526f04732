! A fault that only an early repair mends gets a warning on the dump route, at its line and in device code alone.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -c %s --offload-use-dump 2>&1 | FileCheck %s --implicit-check-not=warning:
! RUN: offload-flang %cpu -c %s --offload-use-dump --offload-disable-pass=omp-warn-of-faults 2>&1 | not grep warning
! RUN: offload-flang %cpu -c %s 2>&1 | not grep warning
subroutine kernel()
  integer :: k
  !$omp target parallel private(k)
  ! CHECK: unmended.f90:[[@LINE+1]]:{{.*}} warning: flang leaves a `single` with `copyprivate` out
  !$omp single
  k = 1
  !$omp end single copyprivate(k)
  !$omp end target parallel
  !$omp parallel private(k)
  !$omp single
  k = 1
  !$omp end single copyprivate(k)
  !$omp end parallel
end subroutine

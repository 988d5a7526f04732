! Faults of flang that no pass mends get a warning at their line, in device code alone.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -c %s 2>&1 | FileCheck %s --implicit-check-not=warning:
! RUN: offload-flang %cpu -c %s --offload-disable-pass=omp-warn-of-faults 2>&1 | not grep warning
subroutine kernel(wide, narrow)
  complex(8) :: wide
  complex(4) :: narrow
  integer :: k
  !$omp target parallel map(wide, narrow) private(k)
  ! CHECK: unmended.f90:[[@LINE+1]]:{{.*}} warning: flang leaves a `single` with `copyprivate` out
  !$omp single
  k = 1
  !$omp end single copyprivate(k)
  !$omp atomic
  narrow = narrow + k
  ! CHECK: unmended.f90:[[@LINE+1]]:{{.*}} warning: flang loses the imaginary part of this atomic update
  !$omp atomic
  wide = wide + k
  !$omp end target parallel
  !$omp parallel private(k)
  !$omp single
  k = 1
  !$omp end single copyprivate(k)
  !$omp end parallel
end subroutine

! An optional is mended unless a test of its presence guards the construct. What cannot be mended gets a warning.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -c %s --offload-report 2> warnings | FileCheck %s
! RUN: not grep warning: warnings
! RUN: offload-flang %cpu -c %s --offload-report --offload-disable-pass=omp-repair-optionals | not grep omp-repair-opt
subroutine asks(got, shaped, sized)
  integer :: got
  integer, optional :: shaped(:), sized(4)
  ! CHECK:      optionals.f90:[[@LINE+6]]: target
  ! CHECK:      shaped
  ! CHECK-NEXT:   omp-repair-optionals: not read when it is absent
  ! CHECK-NEXT:   omp-repair-optionals: the kernel is told whether it is present
  ! CHECK-NEXT:   omp-pass-descriptors: its descriptor is passed as kernel arguments
  ! CHECK:        omp-repair-optionals: not read when it is absent
  !$omp target map(got)
  if (present(shaped)) got = shaped(1)
  if (present(sized)) got = sized(1)
  !$omp end target
  if (present(shaped)) then
    ! CHECK:     optionals.f90:[[@LINE+2]]: target
    ! CHECK-NOT: omp-repair-optionals
    !$omp target map(got)
    got = shaped(1)
    !$omp end target
  end if
  ! CHECK: optionals.f90:[[@LINE+2]]: target
  ! CHECK: omp-repair-absent-arrays: the kernel is told whether it is present
  !$omp target map(got) firstprivate(sized)
  if (present(sized)) got = sized(1)
  !$omp end target
end subroutine
subroutine reaches(mesh)
  type :: patch
    real, allocatable :: u(:)
  end type
  type :: level
    type(patch), allocatable :: finest
  end type
  type(level), optional :: mesh
  ! CHECK: optionals.f90:[[@LINE+2]]: target enter data
  ! CHECK: omp-repair-optionals: not read when it is absent
  !$omp target enter data map(to: mesh%finest%u)
end subroutine

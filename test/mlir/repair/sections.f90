! A section that may have gaps moves in runs, and one that has none is left alone.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -fopenmp-version=52 -c %s --offload-report 2> warnings | FileCheck %s
! RUN: not grep 'warning: this' warnings
! RUN: offload-flang %cpu -fopenmp-version=52 -c %s --offload-report --offload-disable-pass=omp-repair-sections | not grep omp-repair-sections
subroutine halos(a, names)
  type :: owner
    real, allocatable :: values(:)
  end type
  real :: a(8, 8)
  character(4) :: names(3, 3)
  type(owner) :: owners(2, 2)
  ! CHECK:      sections.f90:[[@LINE+2]]: target update
  ! CHECK-NOT:  omp-repair-sections
  !$omp target update from(a(:, 2:3))
  ! CHECK:      sections.f90:[[@LINE+2]]: target update
  ! CHECK:      omp-repair-sections: moves in runs if it is not contiguous
  !$omp target update from(a(2, :))
  ! CHECK:      sections.f90:[[@LINE+2]]: target update
  ! CHECK:      omp-repair-sections: moves in runs if it is not contiguous
  !$omp target update from(names(2, :))
  ! CHECK:      sections.f90:[[@LINE+2]]: target update
  ! CHECK:      omp-repair-sections: moves in runs if it is not contiguous
  !$omp target update from(owners(2, :))
end subroutine

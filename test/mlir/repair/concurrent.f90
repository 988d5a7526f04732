! Only the reductions of do concurrent come back. On a target that the user wrote, an unmapped scalar is firstprivate.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -fopenmp-version=52 -fdo-concurrent-to-openmp=device -c %s --offload-report | FileCheck %s
subroutine sums(a, total, scale)
  real :: a(:), total, scale
  ! CHECK-NOT:  omp-repair-do-concurrent
  ! CHECK:      total {{.*}}tofrom
  ! CHECK-NEXT:   omp-repair-do-concurrent: the result of its reduction comes back
  ! CHECK-NOT:  omp-repair-do-concurrent
  do concurrent (i = 1:8) reduce(max: total)
    total = max(total, scale * a(i))
  end do
end subroutine
subroutine written(a, total)
  real :: a(8), total
  !$omp target
  !$omp teams distribute parallel do reduction(+: total)
  do i = 1, 8
    total = total + a(i)
  end do
  !$omp end target
end subroutine

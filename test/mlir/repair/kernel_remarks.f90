! Each repair of a construct says what it has done, and leaves a right one alone.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -c %s -fdo-concurrent-to-openmp=device --offload-report 2>&1 | FileCheck %s
subroutine faulty(a, n, k, found, is_wanted)
  integer :: n, a(n), k, found, i
  logical :: is_wanted
  ! CHECK: kernel_remarks.f90:[[@LINE+4]]:
  ! CHECK-DAG: omp-repair-reduced-sections: its reduction touches no element outside the section
  ! CHECK-DAG: omp-repair-team-schedules:
  ! CHECK-DAG: omp-repair-teams-conditions:
  !$omp target teams distribute parallel do reduction(+: a(2)) schedule(static, 2) if(parallel: is_wanted)
  do i = 1, n
    a(2) = a(2) + 1
  end do
  ! CHECK: kernel_remarks.f90:[[@LINE+2]]:
  ! CHECK: omp-repair-loop-indices: it has its usual value after the loop
  !$omp target teams loop map(k)
  do k = 1, n
    a(k) = 0
  end do
  ! CHECK: omp-repair-do-concurrent: what one iteration assigns to it comes back
  do concurrent (i = 1:n)
    if (a(i) == 1) found = i
  end do
end subroutine

! CHECK-NOT: {{omp-repair-(reduced-sections|team-schedules|teams-conditions|loop-indices|do-concurrent)}}
subroutine sound(a, n)
  integer :: n, a(n), i, twice
  !$omp target teams distribute parallel do reduction(+: a) schedule(static)
  do i = 1, n
    a(2) = a(2) + 1
  end do
  !$omp target teams loop
  do i = 1, n
    a(i) = 0
  end do
  do concurrent (i = 1:n)
    twice = 2*a(i)
    a(i) = twice
  end do
end subroutine

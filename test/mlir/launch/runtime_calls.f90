! The checker names what a kernel still needs of Fortran's runtime. That fails no compile.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: offload-flang -fopenmp --offload-arch=gfx90a -nogpulib --offload-check=error -c %s 2>&1 \
! RUN:   | FileCheck %s -DLEVEL=warning --implicit-check-not="Fortran's runtime"
! RUN: offload-flang %cpu --offload-check=error -c %s 2>&1 | FileCheck %s -DLEVEL=remark --implicit-check-not="Fortran's runtime"
! RUN: offload-flang %cpu -c %s 2>&1 | count 0
module runtime_calls
contains
  subroutine launch(table, answer)
    real, allocatable :: table(:)
    real :: answer
    print *, 'the host may call what it likes'
    !$omp target firstprivate(table) map(from: answer)
    answer = table(1)
    !$omp end target
    !$omp target map(from: answer)
    ! CHECK: runtime_calls.f90:[[@LINE+1]]:{{[0-9]+}}: [[LEVEL]]: the kernel needs Fortran's runtime here: it calls _FortranASumReal4
    answer = sum(table)
    call clock(answer)
    !$omp end target
  end subroutine

  subroutine clock(seconds)
    !$omp declare target
    ! CHECK: runtime_calls.f90:[[@LINE+1]]:{{[0-9]+}}: [[LEVEL]]: the kernel needs Fortran's runtime here: it calls _FortranACpuTime
    call cpu_time(seconds)
  end subroutine
end module

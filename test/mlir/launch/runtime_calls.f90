! The checker names what a kernel needs of Fortran's runtime and a GPU lacks. That fails no compile.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: offload-flang -fopenmp --offload-arch=gfx90a -nogpulib --offload-check=error -c %s 2>&1 \
! RUN:   | FileCheck %s -DLEVEL=warning --implicit-check-not="Fortran's runtime"
! RUN: offload-flang %cpu --offload-check=error -c %s 2>&1 | FileCheck %s -DLEVEL=remark --implicit-check-not="Fortran's runtime"
! RUN: offload-flang %cpu -c %s 2>&1 | count 0
module runtime_calls
  type counter
    integer :: count = 0
  end type
contains
  subroutine launch(table, answer)
    real, allocatable :: table(:)
    real :: answer
    type(counter) :: counters(2)
    print *, 'the host may call what it likes'
    !$omp target firstprivate(table) map(from: answer)
    answer = table(1)
    !$omp end target
    !$omp target teams distribute parallel do firstprivate(table) map(from: answer)
    do i = 1, 1
      answer = table(i)
    end do
    !$omp target parallel firstprivate(counters) map(from: answer)
    answer = counters(1)%count
    !$omp end target parallel
    !$omp target map(from: answer)
    ! CHECK: runtime_calls.f90:[[@LINE+1]]:{{[0-9]+}}: [[LEVEL]]: the kernel needs Fortran's runtime here: it calls _FortranARandomNumber
    call random_number(answer)
    answer = sum(table)
    print *, answer
    call clock(answer)
    !$omp end target
  end subroutine

  subroutine clock(seconds)
    !$omp declare target
    ! CHECK: runtime_calls.f90:[[@LINE+1]]:{{[0-9]+}}: [[LEVEL]]: the kernel needs Fortran's runtime here: it calls _FortranACpuTime
    call cpu_time(seconds)
  end subroutine
end module

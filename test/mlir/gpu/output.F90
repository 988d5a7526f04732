! A kernel's output is that of host code, in its place among the host's lines. A `stop` gives the program its status.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: offload-flang -O2 %s -o host
! RUN: offload-flang -O2 %gpu --offload-simulate %s -o simulated
! RUN: offload-flang -O0 -fopenmp --offload-arch=gfx90a %s -o amd
! RUN: ./host text > host.out 2> host.err
! RUN: env OMP_TARGET_OFFLOAD=MANDATORY ./simulated text > own.out 2> own.err
! RUN: diff host.out own.out && diff host.err own.err
! RUN: env OMP_TARGET_OFFLOAD=DISABLED ./simulated text 2> own.err | diff host.out -

! More lines than the ring holds arrive whole.
! RUN: ./host many | sort > host.out && ./simulated many | sort | diff host.out -

! RUN: %exits 3 ./simulated code 2>&1 | grep 'STOP: code 3'
! RUN: %exits 4 ./simulated error 2>&1 | grep 'ERROR STOP: code 4'
! RUN: %exits 1 ./simulated words 2>&1 | grep 'ERROR STOP: negative density'
! RUN: %exits 5 ./simulated exit
! RUN: not ./simulated error 2>&1 | FileCheck %s --check-prefix=BEFORE
! BEFORE-DAG: the host's line
! BEFORE-DAG: giving up in 70

! RUN: not --crash ./simulated abort 2>&1 | FileCheck %s --check-prefix=ABORT
! ABORT: a kernel calls abort
! RUN: not --crash ./simulated zero 2>&1 | FileCheck %s --check-prefix=ZERO
! ZERO: output.F90:{{[0-9]+}}): {{.*}}mod or modulo is zero
! RUN: not --crash ./simulated heap 2>&1 | FileCheck %s --check-prefix=HEAP
! HEAP: the GPU's heap has no room for an array of a kernel; set LIBOMPTARGET_HEAP_SIZE
program output
  use iso_fortran_env
  implicit none
  character(8) :: what
  character(4) :: parts(2) = ['(i3,', 'a)  ']
  real(8) :: grid(2, 3)
  real, allocatable :: scratch(:)
  integer :: i, n
  call get_command_argument(1, what)
  grid = reshape([0.1d0, -2d300, 3d-7, 0d0, 5d0, 1d0 / 3], [2, 3])
  n = 7
  print *, "the host's line"
  select case (what)
  case ('text')
    !$omp target map(to: grid, parts)
    print *, n, int(n, 1), int(-n, 2), 2_8 ** 40 * n, real(n) / 3, grid(2, 3), n > 0, 'and text'
    print *, cmplx(n, 0.5), cmplx(0.1d0, n, 8), grid(:, 3:1:-2), grid(:, 3:2), [n > 0, n < 0]
    print *, repeat('a line that is longer than a slot of the ring ', 3), parts, ''
    print *
    write(*, '(i4, 2es12.3, 1x, a)', advance='no') n, grid(:, 1), 'no'
    write(output_unit, 10) (grid(1, i), i = 1, 3)
10  format(' advance', 3f8.2)
    write(*, parts) n, ' from parts'
    write(error_unit, *) 'to another unit', n
    flush(error_unit)
    !$omp end target
    print *, 'between'
    !$omp target nowait
    print *, 'deferred', n
    !$omp end target
    !$omp taskwait
  case ('many')
    !$omp target teams distribute parallel do
    do i = 1, 5000
      print *, 'iteration', i, 'of', 5000
    end do
  case ('zero', 'heap')
    n = merge(2 ** 28, 1, what == 'heap')
    !$omp target private(scratch) map(tofrom: grid)
    allocate(scratch(n))
    scratch(n) = modulo(grid(1, 1), grid(2, 2))
    print *, scratch(n:)
    !$omp end target
  case default
    !$omp target teams distribute parallel do
    do i = 1, 300
      if (mod(i, 70) /= 0 .or. (what == 'error' .and. i > 70)) cycle
      print *, 'giving up in', i
      if (what == 'code') stop 3
      if (what == 'error') error stop n - 3
      if (what == 'words') error stop 'negative density'
      if (what == 'exit') call exit(5)
      call abort()
    end do
  end select
  print *, 'the end'
end program

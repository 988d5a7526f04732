! A kernel that only reads a string dummy calls no malloc and runs in SPMD mode, whatever clause has the string.
! RUN: offload-flang -O2 -fopenmp --offload-arch=gfx90a -nogpulib --offload-device-only -S -emit-llvm %s -o - \
! RUN:   | FileCheck %s --implicit-check-not=@malloc
! CHECK-COUNT-3: _exec_mode = {{.*}} i8 2
subroutine codes(text, found)
  character(*) :: text
  integer :: found(8), i
  !$omp target teams distribute parallel do
  do i = 1, 8
    found(i) = iachar(text(i:i))
  end do
  !$omp target teams distribute parallel do nowait
  do i = 1, 8
    found(i) = iachar(text(i:i))
  end do
  !$omp taskwait
  !$omp target firstprivate(text)
  !$omp teams distribute parallel do
  do i = 1, 8
    found(i) = iachar(text(i:i))
  end do
  !$omp end target
end subroutine

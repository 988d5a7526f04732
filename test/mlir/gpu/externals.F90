! What a GPU cannot run is an error at its line, and only if a kernel leads to it.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: offload-flang %gpu %s 2>&1 | count 0
! RUN: offload-flang -fopenmp --offload-arch=gfx90a %s 2>&1 | count 0
! RUN: not offload-flang %gpu -DIN_KERNEL -c %s 2>&1 | FileCheck %s --check-prefix=KERNEL --implicit-check-not=error:
! RUN: not offload-flang %gpu -DWIDE -c %s 2>&1 | FileCheck %s --check-prefix=WIDE
! RUN: offload-flang -O2 %gpu -DIN_ROUTINES -c %s -o nvidia.o 2>&1 | count 0
! RUN: not offload-flang %gpu nvidia.o 2>&1 | FileCheck %s --check-prefix=LINK --implicit-check-not=error:
! RUN: not offload-flang -fopenmp --offload-arch=gfx90a -DIN_ROUTINES %s 2>&1 | FileCheck %s --check-prefix=LINK --implicit-check-not=error:
module routines
contains
  subroutine draw(x)
    !$omp declare target
    ! LINK-DAG: externals.F90:[[@LINE+1]]:{{[0-9]+}}: error: a GPU cannot run this: it needs _FortranARandomNumber
    call random_number(x)
    ! LINK-DAG: externals.F90:[[@LINE+1]]:{{[0-9]+}}: error: a GPU cannot run this: it needs _FortranAioBeginExternalListInput
    if (x > 2) read *, x
  end subroutine
end module

program externals
  use routines
  logical, parameter :: debugs = .false.
  character(8) :: text
  real(10) :: wide = 1
  call draw(x)
  !$omp target map(tofrom: x, text)
  x = x + 1
  if (debugs) write(text, '(f8.2)') x
#ifdef IN_KERNEL
  ! KERNEL: externals.F90:[[@LINE+2]]:{{[0-9]+}}: error: a GPU cannot run this: it needs _FortranAioBeginInternalFormattedOutput
  ! KERNEL: help: a kernel can print
  write(text, '(f8.2)') x
  ! KERNEL: externals.F90:[[@LINE+1]]:{{[0-9]+}}: error: a GPU cannot run this: it needs _FortranAioEnableHandlers
  write(*, *, iostat=i) x
#elif defined(WIDE)
  ! WIDE: externals.F90:[[@LINE+1]]:{{[0-9]+}}: error: no GPU has real(10)
  x = real(x * wide)
#elif defined(IN_ROUTINES)
  call draw(x)
  ! LINK-DAG: externals.F90:[[@LINE+1]]:{{[0-9]+}}: error: a kernel calls 'elsewhere', which no file has compiled for the GPU
  call elsewhere(x)
#endif
  !$omp end target
  print *, x * wide, text
end program

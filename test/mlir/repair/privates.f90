! What the repair of privates says, and what it leaves alone.
! RUN: offload-flang %cpu -c %s -o %t.o --offload-report --offload-passes=omp-merge-duplicate-maps \
! RUN:   --offload-disable-pass=omp-repair-equivalences 2> %t.warnings | FileCheck %s --implicit-check-not=omp-repair-privates
! RUN: FileCheck %s --check-prefix=WARNING < %t.warnings
subroutine repaired(rate, answer)
  real, optional :: rate
  integer :: answer
  call inner()
contains
  subroutine inner()
    ! CHECK: omp-repair-privates: the kernel uses the mapped variable, and no private copy
    ! CHECK: omp-repair-privates: not read when it is absent
    !$omp target map(tofrom: answer)
    if (answer > 0) answer = int(rate)
    !$omp end target
  end subroutine
end subroutine

! A string that a clause makes firstprivate stays so.
subroutine left_alone(text, scale, result)
  character(20) :: text
  real :: scale, result
  !$omp target firstprivate(text) map(from: result)
  text(1:1) = 'x'
  result = scale * ichar(text(2:2))
  !$omp end target
end subroutine

subroutine no_size_to_be_found()
  type :: triple
    sequence
    real(8) :: parts(3)
  end type
  type(triple) :: record
  real(8) :: flat(3)
  equivalence (record, flat)
  ! WARNING: privates.f90:[[@LINE+1]]:{{.*}} warning: flang gives the private copy of 'record' 8 bytes
  !$omp target private(record)
  record%parts(3) = 1
  !$omp end target
end subroutine

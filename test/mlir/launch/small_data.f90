! Which small data travels as arguments, and why the rest does not.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: offload-flang %cpu -O2 -save-temps -c %s --offload-report | grep -e omp-pass-small-data -e 'small_data.f90:' \
! RUN:   | FileCheck %s --implicit-check-not=omp-pass-small-data
! RUN: cat *-offload-plan.json | tr -d ' \n' | FileCheck %s --check-prefix=PLAN
! PLAN: "kind":"pass_small_data"
! PLAN-SAME: "bytes":[{"start":0,"end":8},{"start":56,"end":64}],"whole":false

! A second run changes nothing more, and without a plan no kernel changes.
! RUN: cat *-offload-after.mlir > after.mlir
! RUN: offload-opt --allow-unregistered-dialect after.mlir -o same.mlir
! RUN: offload-opt --allow-unregistered-dialect --omp-pass-small-data --offload-write-plan=again.json after.mlir | diff same.mlir -
! RUN: cat *-offload-before.mlir | offload-opt --allow-unregistered-dialect --omp-pass-small-data --offload-report -o alone.mlir \
! RUN:   | FileCheck %s --check-prefix=ALONE
! RUN: not grep offload_opt.or_words alone.mlir
! ALONE: omp-pass-small-data declined: the device's kernel must change too

! A device whose kernel reads other components refuses the plan.
! RUN: cat *-offload-plan.json | tr -d ' \n' | sed 's/,{"start":56,"end":64}\],"whole"/],"whole"/' > short.json
! RUN: cat *-offload-device-before.mlir | not offload-opt --allow-unregistered-dialect --offload-read-plan=short.json 2>&1 \
! RUN:   | FileCheck %s --check-prefix=SHORT
! SHORT: the device's kernel cannot be changed
module small_data
  type mesh
    integer :: n
    real, allocatable :: x(:)
    real :: dx
  end type
  type holder
    real, pointer :: p(:)
  end type
contains
  subroutine passed(m, a, k, w, long, swept)
    type(mesh) :: m
    real :: a(:), w(:), long(17), swept(8)
    integer :: k(3), i
    ! CHECK:     small_data.f90:[[@LINE+5]]:
    ! CHECK-DAG: omp-pass-small-data: only read: passed as kernel arguments, unless it is resident
    ! CHECK-DAG: omp-pass-small-data: only read: passed as kernel arguments, unless it is resident
    ! CHECK-DAG: omp-pass-small-data: its descriptor is passed as kernel arguments
    ! CHECK-DAG: omp-pass-small-data: only read: passed as kernel arguments if it has at most 8 elements
    !$omp target teams distribute parallel do
    do i = 1, m%n
      a(i) = m%dx * w(k(2)) + long(3) + swept(i)
    end do
  end subroutine

  subroutine copied(m, k, shared, h, s)
    type(mesh) :: m
    type(holder) :: h
    real, target :: shared(2)
    integer :: k(3), i
    real :: s
    ! The bounds read a descriptor, and the kernel writes to the array.
    !$omp target teams distribute parallel do
    do i = 1, size(m%x)
      k(i) = m%n
    end do
    ! CHECK: omp-pass-small-data declined: it has nowait or depend of its own
    !$omp target map(from: s) nowait
    s = k(1)
    !$omp end target
    !$omp taskwait
    ! CHECK: omp-pass-small-data declined: small, but copied: the kernel calls a procedure
    !$omp target map(from: s)
    s = k(1) + elsewhere()
    !$omp end target
    ! CHECK: omp-pass-small-data declined: small, but copied: it may hold another entry
    !$omp target map(h%p)
    h%p(1) = shared(2)
    !$omp end target
  end subroutine
end module

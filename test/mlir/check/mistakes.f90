! Values that never arrive, and storage that goes too early.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu --offload-check -c %s 2>&1 | FileCheck %s --implicit-check-not=warning:
! RUN: offload-flang -fopenmp -O2 --offload-check -c %s 2>&1 | FileCheck %s --implicit-check-not=warning:
module mistakes
  implicit none
  integer :: scheme(2)
  real, allocatable :: field(:)
  !$omp declare target(scheme)
contains
  subroutine time_step(speed, my_private_data, n)
    integer :: n, i
    real :: speed(n), my_private_data
    ! CHECK: :[[@LINE+3]]:{{[0-9]+}}: warning: the reduction into 'my_private_data' is lost, as 'my_private_data' is not mapped
    ! CHECK: note: the caller gets the old 'my_private_data'
    ! CHECK: help: add map(tofrom: my_private_data) to the target
    !$omp target
    !$omp teams distribute parallel do reduction(min: my_private_data)
    do i = 1, n
      my_private_data = min(my_private_data, speed(i))
    end do
    !$omp end target
  end subroutine

  logical function has_negative(a) result(found)
    real :: a(:)
    integer :: i
    found = .false.
    ! CHECK: :[[@LINE+3]]:{{[0-9]+}}: warning: what the kernel writes to 'found' is lost, as 'found' is not mapped
    ! CHECK: note: the kernel writes to its own copy here
    ! CHECK: note: the host reads the old 'found' here
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      if (a(i) < 0) found = .true.
    end do
  end function

  subroutine count_up(hits, total)
    integer :: hits, total, i
    ! CHECK: warning: the reduction into 'total' is lost, as 'total' is firstprivate
    ! CHECK: help: write map(tofrom: total) in place of firstprivate(total)
    ! CHECK: warning: what the kernel writes to 'hits' is lost
    !$omp target &
    !$omp& FIRSTPRIVATE(total)
    !$omp parallel do reduction(+: total)
    do i = 1, 10
      total = total + i
      !$omp atomic
      hits = hits + 1
    end do
    !$omp end target
  end subroutine

  subroutine set_scheme()
    scheme = 2
    ! CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: map(to: scheme) copies nothing, as 'scheme' is declare target
    ! CHECK: help: write map(always, to: scheme), or use `!$omp target update to(scheme)`
    !$omp target enter data map(to: scheme)
  end subroutine

  subroutine advance(a)
    real :: a(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine deleted_after_callee()
    integer :: step
    !$omp target enter data map(to: field)
    do step = 1, 10
      call advance(field)
    end do
    !$omp target exit data map(release: field)
    ! CHECK: :[[@LINE+4]]:{{[0-9]+}}: warning: the host reads old values of 'field', whose results were deleted on the device
    ! CHECK: note: a kernel writes to 'field' here
    ! CHECK: note: 'field' leaves the device here, with no copy back
    ! CHECK: help: write map(from: field) on that exit
    print *, sum(field)
  end subroutine

  subroutine not_updated(a, b)
    real :: a(10), b(10)
    !$omp target data map(tofrom: a) map(to: b)
    call advance(a)
    call advance(b)
    ! CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: the host reads old values of 'a', whose results are still on the device
    ! CHECK: help: put `!$omp target update from(a)` before this line
    print *, a
    !$omp end target data
    ! CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: the host reads old values of 'b', whose results were deleted
    ! CHECK: help: write map(tofrom: b) on the target data
    print *, a(1), b(1)
  end subroutine

  subroutine lost_between_kernels(b)
    real :: a(10), b(10)
    !$omp target map(alloc: a)
    a(1) = 1
    !$omp end target
    ! CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this target gets old values of 'a'
    ! CHECK: help: write map(from: a) on the target
    !$omp target
    b(1) = a(1)
    !$omp end target
  end subroutine
end module

! Maps that the host's copy of a kernel never names, and why each goes or stays.
! RUN: offload-flang %cpu -c %s -o %t.o --offload-report | FileCheck %s --implicit-check-not=omp-skip-unused-maps
subroutine bounds(n, idle, a)
  integer :: n, idle(100), a(100), token(100), i
  ! CHECK:      idle
  ! CHECK-NEXT: omp-skip-unused-maps: not mapped: the kernel never uses it
  !$omp target teams distribute parallel do map(to: n, idle) map(from: a)
  do i = 1, n
    a(i) = i
  end do
  ! CHECK:      token
  ! CHECK-NEXT: omp-skip-unused-maps: not mapped: the kernel never uses it
  !$omp target teams distribute parallel do depend(in: token)
  do i = 1, n
    a(i) = i
  end do
end subroutine

subroutine aliases(idle, part, n)
  integer :: idle(:), part(:), n
  ! CHECK: omp-skip-unused-maps declined: unused, but an entry in use may share its storage
  !$omp target map(to: idle) map(tofrom: part(1:n))
  part(1) = part(2)
  !$omp end target
end subroutine

subroutine pointers(idle, holder)
  type :: link
    sequence
    integer, pointer :: to(:)
  end type
  integer :: idle(10)
  type(link) :: holder
  ! CHECK: omp-skip-unused-maps declined: unused, but a pointer in an entry in use may lead to it
  !$omp target map(to: idle, holder)
  holder%to(1) = 1
  !$omp end target
  ! CHECK: omp-skip-unused-maps declined: unused, but it may attach a component for a later kernel
  !$omp target map(to: holder%to)
  !$omp end target
end subroutine

subroutine privates(a)
  integer :: a(100), fixed(100), i
  integer, allocatable :: grown(:)
  ! CHECK:      fixed {{ *}}not mapped
  ! CHECK-NEXT: omp-repair-inner-privates: not mapped: it is private inside the kernel
  ! CHECK-NEXT: grown {{ *}}private {{ *}}0 {{ *}}0
  ! CHECK-NEXT: omp-repair-inner-privates: private inside the kernel: only its shape goes to the device
  !$omp target teams distribute parallel do private(fixed, grown)
  do i = 1, 100
    fixed(1) = i
    grown(1) = i
    a(i) = fixed(1) + grown(1)
  end do
end subroutine

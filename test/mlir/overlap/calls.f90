! The entry of a data region overlaps unless a procedure that its body calls can reach the array's descriptor.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu -O2 --offload-overlap --offload-report -c %s | grep ': target \(enter \)*data\|omp-overlap' | FileCheck %s
module fields
  real(8), pointer :: shared(:)
  real(8), allocatable :: grid(:)
  real(8) :: count
  interface
    subroutine grow(a)
      real(8), allocatable :: a(:)
    end subroutine
  end interface
contains
  subroutine tally()
    count = count + 1
  end subroutine

  subroutine repoint()
    allocate(shared(3))
  end subroutine

  subroutine indirectly()
    call repoint()
  end subroutine

  subroutine dummy(a, w)
    real(8), allocatable :: a(:)
    real(8) :: w(1000)
    ! CHECK: :[[@LINE+2]]: target enter data
    ! CHECK-NEXT: overlaps host work
    !$omp target data map(a)
    do i = 1, 1000
      w(i) = i
    end do
    call elsewhere(w, a)
    !$omp end target data
    ! CHECK: :[[@LINE+2]]: target data
    ! CHECK-NEXT: its body may change a descriptor
    !$omp target data map(a)
    do i = 1, 1000
      w(i) = i
    end do
    call grow(a)
    !$omp end target data
  end subroutine

  subroutine of_module(w)
    real(8) :: w(1000)
    ! CHECK: :[[@LINE+2]]: target enter data
    ! CHECK-NEXT: overlaps host work
    !$omp target data map(shared)
    do i = 1, 1000
      w(i) = i
    end do
    call tally()
    !$omp end target data
    ! CHECK: :[[@LINE+2]]: target data
    ! CHECK-NEXT: its body may change a descriptor
    !$omp target data map(shared)
    do i = 1, 1000
      w(i) = i
    end do
    call indirectly()
    !$omp end target data
    ! CHECK: :[[@LINE+2]]: target data
    ! CHECK-NEXT: its body may change a descriptor
    !$omp target data map(grid)
    do i = 1, 1000
      w(i) = i
    end do
    call another_file()
    !$omp end target data
  end subroutine

  subroutine of_host(w)
    real(8), pointer :: local(:)
    real(8) :: w(1000)
    allocate(local(1000000))
    ! CHECK: :[[@LINE+2]]: target data
    ! CHECK-NEXT: its body may change a descriptor
    !$omp target data map(local)
    do i = 1, 1000
      w(i) = i
    end do
    call inner()
    !$omp end target data
  contains
    subroutine inner()
      nullify(local)
    end subroutine
  end subroutine
end module

program main
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: w(1000)
  allocate(a(1000000), b(1000000), c(10))
  ! CHECK: :[[@LINE+2]]: target enter data
  ! CHECK-NEXT: overlaps host work
  !$omp target data map(a)
  do i = 1, 1000
    w(i) = i
  end do
  call elsewhere(w, c)
  call release()
  print *, w(1)
  !$omp end target data
  call hand_over(release)
  ! CHECK: :[[@LINE+2]]: target data
  ! CHECK-NEXT: its body may change a descriptor
  !$omp target data map(b)
  do i = 1, 1000
    w(i) = i
  end do
  call another_file()
  !$omp end target data
contains
  subroutine release()
    deallocate(b)
  end subroutine
end program

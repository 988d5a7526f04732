! A kernel that only reads an array finds the device's values, in whatever part of it is resident.
! levels: -O2
! modes: device
module sums
  implicit none
contains
  integer function guarded(a, first, last) result(total)
    integer :: a(:), first, last, i
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, size(a)
      if (i >= first .and. i <= last) total = total + a(i)
    end do
  end function
  integer function after_empty_loop(a, none) result(total)
    integer :: a(100), none, i
    !$omp target map(from: total)
    total = 0
    do i = 1, none
      total = total + a(i)
    end do
    total = total + a(50)
    !$omp end target
  end function
  integer function moved_index(a, first) result(total)
    integer :: a(100), first, k
    !$omp target map(from: total)
    k = 1
    if (first > 1) k = first
    total = a(k)
    !$omp end target
  end function
  integer function index_after_loop(a, last) result(total)
    integer :: a(100), last, k
    !$omp target map(from: total)
    total = 0
    do k = 1, last
      total = total + 1
    end do
    total = total + a(k)
    !$omp end target
  end function
  integer function resident_index(a, k) result(total)
    integer :: a(100), k
    !$omp target map(from: total) map(to: k)
    total = a(k)
    !$omp end target
  end function
  integer function listed_twice(a) result(total)
    integer :: a(:)
    !$omp target map(from: a) map(to: a) map(from: total)
    total = a(1)
    !$omp end target
  end function
end module

program read_only_but_resident
  use sums
  implicit none
  integer :: a(100), k
  a = 2; k = 50
  !$omp target data map(to: a(41:60), k)
  a = 1; k = 1
  if (guarded(a, 41, 60) /= 40) error stop 'FAIL: guarded'
  if (after_empty_loop(a, 0) /= 2) error stop 'FAIL: empty loop'
  if (moved_index(a, 45) /= 2) error stop 'FAIL: moved index'
  if (index_after_loop(a, 44) /= 46) error stop 'FAIL: index after a loop'
  if (resident_index(a, k) /= 2) error stop 'FAIL: resident index'
  !$omp end target data
  if (guarded(a, 1, 100) /= 100 .or. moved_index(a, 45) /= 1) error stop 'FAIL: absent'
  if (listed_twice(a) /= 1) error stop 'FAIL: listed twice'
  print *, 'PASS'
end program

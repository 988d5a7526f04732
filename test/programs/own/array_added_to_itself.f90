! A routine that lists its read-only dummy first is given one array for both, in a region and in a kernel.
! levels: -O0 -O2
module sums
  implicit none
contains
  subroutine add(n, total, part)
    integer :: n, i
    real, target :: total(n), part(n)
    !$omp target teams distribute parallel do map(to: part) map(tofrom: total)
    do i = 1, n
      total(i) = total(i) + part(i)
    end do
  end subroutine
  subroutine add_twice(n, total, part)
    integer :: n
    real, target :: total(n), part(n)
    !$omp target data map(to: part) map(tofrom: total)
    call add(n, total, part)
    call add(n, total, part)
    !$omp end target data
  end subroutine
end module
program array_added_to_itself
  use sums
  implicit none
  real, target :: a(50)
  integer :: step
  a = 1
  do step = 1, 2
    call add(50, a, a)
  end do
  call add_twice(50, a, a)
  if (any(a /= 16)) error stop 'FAIL'
  print *, 'PASS'
end program

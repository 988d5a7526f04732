! MERGE names an unmapped element that it never selects, so that element is no witness of absence.
! levels: -O2
module m
contains
  subroutine diff(a, b, n)
    integer :: n, i
    real(8) :: a(n), b(n)
    !$omp target teams distribute parallel do
    do i = 2, n
      b(i) = merge(a(i - 1), 0d0, i > 2) + a(i)
    end do
  end subroutine
end module
program p
  use m
  real(8) :: a(10), b(10)
  integer :: i
  a = 0; b = 0
  !$omp target data map(tofrom: a(2:10))
  !$omp target map(tofrom: a(2:10))
  a(2:10) = 1
  !$omp end target
  call diff(a, b, 10)
  !$omp end target data
  if (b(5) == 2) then; print *, 'PASS'; else; print *, 'FAIL', b(5); end if
end

! `reduction(+: a(:, j))` of a contiguous column of an assumed-shape dummy whose actual takes every other column.
module m
contains
  subroutine add(a, j)
    real(8) :: a(:, :)
    !$omp target teams distribute parallel do reduction(+: a(:, j))
    do i = 1, 10
      a(1 + mod(i, 2), j) = a(1 + mod(i, 2), j) + 1
    end do
  end subroutine
end module
program p
  use m
  real(8) :: a(2, 5)
  a = 1
  call add(a(:, 1:5:2), 2)
  if (any(a(:, 3) /= 6) .or. sum(a) /= 20) error stop 'FAIL'
  print *, 'PASS'
end program

! `map(a(:, j, k))`, a contiguous pencil, of an assumed-shape dummy whose actual is the interior of an array with halos.
module m
contains
  subroutine pencil(a, j, k)
    real(8) :: a(:, :, :)
    integer :: i, j, k
    !$omp target map(tofrom: a(:, j, k))
    do i = 1, size(a, 1)
      a(i, j, k) = a(i, j, k) + 1
    end do
    !$omp end target
  end subroutine
end module
program p
  use m
  real(8) :: u(0:5, 0:5, 0:5)
  u = 0
  call pencil(u(1:4, 1:4, 1:4), 2, 3)
  if (any(u(1:4, 2, 3) /= 1) .or. sum(u) /= 4) error stop 'FAIL'
  print *, 'PASS'
end program

subroutine add_up(a, n, total)
  integer :: n, i
  real(8) :: a(n), total
  !$omp target teams distribute parallel do simd reduction(+: total)
  do i = 1, n
    total = total + a(i)
  end do
end subroutine

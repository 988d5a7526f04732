subroutine count_in_order(digits)
  !$omp declare target
  integer :: digits, i
  !$omp do ordered schedule(static, 1)
  do i = 1, 9
    !$omp ordered
    digits = 10*digits + i
    !$omp end ordered
  end do
end subroutine

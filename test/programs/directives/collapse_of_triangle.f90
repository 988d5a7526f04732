! The inner loop of a collapsed nest ends at the outer one's index.
program collapse_of_triangle
  implicit none
  integer :: a(4, 4), i, j
  a = 0
  !$omp target teams distribute parallel do collapse(2) map(tofrom: a)
  do j = 1, 4
    do i = 1, j
      a(i, j) = 1
    end do
  end do
  if (sum(a) /= 10) error stop 'FAIL'
  print *, 'PASS'
end program

! A statement follows the inner loop.
program collapse_with_trailing_statement
  implicit none
  integer :: grid(3, 4), done(4), i, j
  !$omp target teams distribute parallel do collapse(2) map(from: grid, done)
  do j = 1, 4
    do i = 1, 3
      grid(i, j) = i * j
    end do
    done(j) = j
  end do
  if (sum(grid) /= 60 .or. sum(done) /= 10) error stop 'FAIL'
  print *, 'PASS'
end program

! A module array that reaches the routine through a second module, and is in no clause, is mapped both ways.
! Delayed privatization makes it firstprivate.
module state
  integer :: table(13)
end module
module middle
  use state
end module
program array_through_two_modules
  use middle
  integer :: i
  table = 5
  !$omp target teams distribute parallel do
  do i = 1, 13
    table(i) = i
  end do
  if (table(1) /= 1) error stop 'FAIL'
  print *, 'PASS'
end program

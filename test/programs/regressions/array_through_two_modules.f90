! WORSE THAN STOCK, at any level, with --offload-passes=none too (solvers 44 and 65 of the default seeds).
! A module array that reaches the routine through a second module, and is in no clause, is made firstprivate, so the
! kernel's writes are lost. Stock flang passes, and fails with -mmlir --enable-delayed-privatization-staging, which we
! switch on. An allocatable array is not affected.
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

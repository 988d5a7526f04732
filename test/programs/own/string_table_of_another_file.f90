! A kernel indexes a named constant of strings of another file.
! early: omp-repair-outer-values
!--- names.f90
module names
  character(2), parameter :: symbol(3) = ['H ', 'He', 'Li']
end module
!--- main.f90
program p
  use names
  implicit none
  integer :: i, code(3)
  !$omp target teams distribute parallel do map(from: code)
  do i = 1, 3
    code(i) = ichar(symbol(i)(1:1))
  end do
  if (any(code /= [72, 72, 76])) error stop 'FAIL'
  print *, 'PASS'
end program

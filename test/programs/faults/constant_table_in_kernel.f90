! A kernel looks up a named constant array with a run-time subscript.
! levels: -O0
! modes: device
! fails: compile error: 'hlfir.designate' op using value defined outside the region
module quadrature
  implicit none
  integer, parameter :: weight(4) = [1, 3, 3, 1]
contains
  subroutine weigh(f)
    integer :: f(4), i
    !$omp target teams distribute parallel do map(tofrom: f)
    do i = 1, 4
      f(i) = weight(i) * f(i)
    end do
  end subroutine
end module
program constant_table_in_kernel
  use quadrature
  implicit none
  integer :: f(4)
  f = 2
  call weigh(f)
  if (any(f /= [2, 6, 6, 2])) error stop 'FAIL'
  print *, 'PASS'
end program

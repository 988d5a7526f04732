! A routine's kernel calls its internal procedures, which use none of the variables that another one captures.
! early: omp-repair-outer-values
module solver
  implicit none
contains
  subroutine smooth(u, label, extra)
    real :: u(:)
    character(*) :: label
    real, allocatable, optional :: extra(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(u)
      u(i) = outer(u(i))
    end do
    call check()
  contains
    real function outer(x)
      real :: x
      outer = inner(x) + 1
    end function
    real function inner(x)
      real :: x
      inner = 3 * x
    end function
    subroutine check()
      if (any(u /= 7) .or. present(extra)) error stop label
    end subroutine
  end subroutine
end module
program internal_procedures_in_kernel
  use solver
  implicit none
  real :: u(50) = 2
  call smooth(u, 'FAIL')
  print *, 'PASS'
end program

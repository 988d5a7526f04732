! Each file of a program is compiled as its heading says.
!--- offset.c
int offset(void) { return 5; }
!--- scale.F90 no-openmp
integer function factor()
#ifdef _OPENMP
  error stop 'FAIL: compiled with OpenMP'
#endif
  factor = 3
end function
!--- start.f90 stock
integer function first()
  first = 0
  !$ first = 1
end function
!--- kernel.f90 shared
subroutine step(a, factor, offset)
  integer :: a(4), factor, offset
  !$omp target map(tofrom: a)
  a(2) = a(1) * factor + offset
  !$omp end target
end subroutine
!--- main.f90
include '../own/support.inc'
program files_of_every_kind
  use support
  implicit none
  interface
    integer(c_int) function offset() bind(c)
      import :: c_int
    end function
  end interface
  integer, external :: factor, first
  integer :: a(4)
  a = first()
  call step(a, factor(), offset())
  call expect(all(a == [1, 8, 1, 1]), 'values')
  print *, 'PASS'
end program

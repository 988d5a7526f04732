! Code from another compiler, from C and from a build without OpenMP sees each step's values, and changes them.
! levels: -O2
!--- field.f90
module field
  use iso_c_binding
  implicit none
  real(c_double), target :: a(500)
end module
!--- old.f90 stock
subroutine add_first()
  use field
  a(2) = a(2) + a(1)
end subroutine
!--- plain.f90 no-openmp
subroutine add_again()
  use field
  a(3) = a(3) + a(1)
end subroutine
!--- saved.c
static double *saved;
void remember(double *address) { saved = address; }
void add_in_c(void) { saved[3] += saved[0]; }
!--- main.f90
program trap_callees_we_did_not_compile
  use field
  implicit none
  interface
    subroutine remember(address) bind(c)
      import
      type(c_ptr), value :: address
    end subroutine
    subroutine add_in_c() bind(c)
    end subroutine
  end interface
  integer :: step, i
  a = 0
  call remember(c_loc(a))
  do step = 1, 9
    !$omp target teams distribute parallel do
    do i = 1, 500
      a(i) = a(i) + 1
    end do
    if (mod(step, 3) == 0) call add_first()
    if (mod(step, 3) == 1) call add_again()
    if (mod(step, 3) == 2) call add_in_c()
  end do
  if (any(a(1:5) /= [9, 27, 21, 24, 9])) error stop 'FAIL'
  print *, 'PASS'
end program

! omp-keep-data, -O2: STOP in a launching callee leaves data on the device, so an exit handler sees old values.
! levels: -O2
module m
  use iso_c_binding
  real(8) :: u(64)
  interface
    integer(c_int) function atexit(f) bind(c)
      import
      type(c_funptr), value :: f
    end function
    integer(c_int) function puts(s) bind(c)
      import
      character(c_char) :: s(*)
    end function
  end interface
contains
  subroutine checkpoint() bind(c)
    integer :: rc
    if (u(1) == 5) then; rc = puts('PASS'//c_null_char); else; rc = puts('FAIL'//c_null_char); end if
  end subroutine
  subroutine step(it)
    integer :: it, i
    !$omp target teams distribute parallel do map(tofrom: u)
    do i = 1, 64
      u(i) = u(i) + 1
    end do
    if (it == 5) stop
  end subroutine
end module
program p
  use m
  integer :: it, rc
  u = 0
  rc = atexit(c_funloc(checkpoint))
  do it = 1, 10
    call step(it)
  end do
end

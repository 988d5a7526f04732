! omp-keep-data, -O2: the host reads a stale local scalar that a kept array pointer of one element points to.
! levels: -O2
module m
contains
subroutine t(tot)
  use iso_c_binding
  implicit none
  real(8), target :: s
  real(8), pointer :: v(:)
  real(8) :: tot
  integer :: it
  s = 0; tot = 0
  call c_f_pointer(c_loc(s), v, [1])
  do it = 1, 10
    !$omp target map(tofrom: v)
    v(1) = v(1) + 1
    !$omp end target
    tot = tot + s
  end do
end subroutine
end module
program p
  use m
  real(8) :: tot
  call t(tot)
  if (tot == 55) then; print *, 'PASS'; else; print *, 'FAIL', tot; end if
end

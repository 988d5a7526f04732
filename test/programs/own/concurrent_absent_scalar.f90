! An offloaded `do concurrent` may name an absent scalar that it does not touch.
! levels: -O0
! modes: device fallback
! flags: -fdo-concurrent-to-openmp=device
module fills
  implicit none
contains
  subroutine fill(a, extra)
    integer :: a(4), i
    integer, optional :: extra
    logical :: has_extra
    has_extra = present(extra)
    do concurrent (i = 1:4)
      a(i) = 7
      if (has_extra) a(i) = a(i) + extra
    end do
  end subroutine
end module

program concurrent_absent_scalar
  use fills
  implicit none
  integer :: a(4)
  call fill(a)
  if (any(a /= 7)) error stop 'FAIL'
  print *, 'PASS'
end program

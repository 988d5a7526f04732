! omp-keep-data, -O2: the user's external routine named flush is taken for the library's, and reads stale data.
! levels: -O2
!--- io.f90
module state
  real(8) :: u(100), seen(10)
  integer :: k = 0
end module
subroutine flush()
  use state
  k = k + 1
  seen(k) = u(1)
end subroutine
!--- main.f90
program p
  use state
  implicit none
  external flush
  integer :: it, i
  u = 0
  do it = 1, 10
    !$omp target teams distribute parallel do map(tofrom: u)
    do i = 1, 100
      u(i) = u(i) + 1
    end do
    call flush()
  end do
  if (seen(5) == 5) then; print *, 'PASS'; else; print *, 'FAIL', seen(5); end if
end

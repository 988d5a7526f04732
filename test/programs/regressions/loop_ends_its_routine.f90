! omp-keep-data, -O2: a local work array is copied back after its frame is gone (keep_close is a tail call), and the program crashes.
! levels: -O2
!--- solver.f90
module m
contains
  subroutine step(u, w)
    integer :: i
    real(8) :: u(256), w(256)
    !$omp target teams distribute parallel do
    do i = 1, 256
      w(i) = u(i) + 1
    end do
    !$omp target teams distribute parallel do
    do i = 1, 256
      u(i) = w(i)
    end do
  end subroutine
  subroutine solve(u, steps)
    integer :: steps, it
    real(8) :: u(256), work(256)
    do it = 1, steps
      call step(u, work)
    end do
  end subroutine
end module
!--- main.f90
program p
  use m
  real(8) :: u(256)
  u = 0
  call solve(u, 10)
  if (all(u == 10)) then; print *, 'PASS'; else; print *, 'FAIL', u(1); end if
end

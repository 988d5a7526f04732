! The loop, the kernels, a timer, a log and rare output are each in a file of their own.
! levels: -O2
! max-bytes-to: 100000
! max-bytes-from: 130000
!--- state.f90
module state
  implicit none
  integer, parameter :: n = 4000
  real(8), allocatable :: old(:), new(:)
end module
!--- kernels.f90
subroutine relax()
  use state
  implicit none
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, n
    new(i) = old(i) + 1
  end do
  !$omp target teams distribute parallel do
  do i = 1, n
    old(i) = new(i)
  end do
end subroutine
!--- timing.f90
module timing
  implicit none
  real(8) :: spent(4) = 0
contains
  subroutine charge(slot)
    integer :: slot, now(8)
    call date_and_time(values=now)
    spent(slot) = spent(slot) + now(8)
  end subroutine
end module
!--- output.f90
subroutine dump(step, seen)
  use state
  implicit none
  integer :: step
  real(8) :: seen
  character(20) :: line
  write(line, '(a, i6)') 'step', step
  flush(6)
  if (mod(step, 100) == 0) seen = sum(old)
end subroutine
!--- main.f90
program solver_in_five_files
  use state
  use timing
  implicit none
  integer :: step
  real(8) :: seen
  allocate(old(n), new(n), source=0d0)
  do step = 1, 150
    call relax()
    call charge(2)
    call dump(step, seen)
  end do
  if (seen /= 100 * n .or. any(old /= 150) .or. any(new /= 150)) error stop 'FAIL'
  deallocate(old, new)
  print *, 'PASS'
end program

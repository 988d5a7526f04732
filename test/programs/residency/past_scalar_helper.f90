! A helper that touches only scalars leaves the data on the device.
! levels: -O2
! modes: device
! max-bytes-to: 20000
! max-bytes-from: 20000
module work
  implicit none
  real(8), allocatable :: a(:)
  integer :: calls = 0
contains
  subroutine bump()
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 1000
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine converged(step, done)
    integer, intent(in) :: step
    logical, intent(out) :: done
    calls = calls + 1
    done = step >= 100
  end subroutine
end module

program keep_past_scalar_helper
  use work
  implicit none
  integer :: step
  logical :: done
  allocate(a(1000), source=0d0)
  do step = 1, 100
    call bump()
    call converged(step, done)
    if (done) exit
  end do
  if (any(a /= 100)) error stop 1
  deallocate(a)
  print *, 'PASS'
end program

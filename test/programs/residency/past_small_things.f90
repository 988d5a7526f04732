! A threadprivate variable in the module and a complex intrinsic cost no copy. Nor does a deallocation with a status.
! levels: -O2
! max-bytes-to: 9000
! max-bytes-from: 100
module state
  integer :: calls = 0
  !$omp threadprivate(calls)
contains
  subroutine bump(a)
    real(8) :: a(1000)
    !$omp target
    a = a + 1
    !$omp end target
  end subroutine
end module
program past_small_things
  use state
  implicit none
  real(8), allocatable :: a(:)
  complex(8) :: z = (1, 1)
  integer :: step, status
  allocate(a(1000), source=0d0)
  do step = 1, 50
    call bump(a)
    z = tanh(z)
    calls = calls + 1
  end do
  if (a(9) /= calls .or. abs(z) > 1) error stop 'FAIL'
  deallocate(a, stat=status)
  if (status == 0) print *, 'PASS'
end program

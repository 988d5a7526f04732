! On a device with room for two arrays of three, what is kept makes way: for a launch, and for a data directive.
! RUN: offload-flang %gpu --offload-simulate -O2 %s -o %t
! RUN: env OFFLOAD_SIMULATOR_MEMORY=2500000 %t | grep PASS
program full_device
  implicit none
  integer, parameter :: n = 125000
  real(8), allocatable :: a(:), b(:), c(:), large(:)
  integer :: step
  allocate(a(n), b(n), c(n), large(2 * n), source=0d0)
  do step = 1, 3
    call bump(a)
    call bump(b)
    call bump(c)
  end do
  !$omp target data map(tofrom: large)
  call bump(large)
  !$omp end target data
  if (a(7) + b(7) + c(7) + large(7) == 10) print *, 'PASS'
contains
  subroutine bump(x)
    real(8) :: x(:)
    !$omp target
    x(7) = x(7) + 1
    !$omp end target
  end subroutine
end program

! The sanitizer warns when a kernel reads the host's old values, as an earlier map dropped the new ones.
! modes: device
! product-flags: --offload-sanitize
! says: results_dropped_between_kernels.f90:17: warning: the kernel reads old values of 'b', whose results were never copied back
module steps
contains
  subroutine produce(a)
    integer :: a(10)
    !$omp target map(to: a)
    a(3) = 7
    !$omp end target
  end subroutine
  integer function consume(b)
    integer :: b(10)
    !$omp target map(to: b) map(from: consume)
    consume = b(1)
    consume = b(3)
    !$omp end target
  end function
end module

program results_dropped_between_kernels
  use steps
  integer :: x(10)
  x = 1
  call produce(x)
  if (consume(x) == 1) print *, 'PASS'
end program

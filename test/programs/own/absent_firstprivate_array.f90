! A firstprivate array of explicit shape may be absent, if the kernel leaves it alone.
! levels: -O0
! modes: device
program absent_firstprivate_array
  implicit none
  integer :: r
  call pick(r)
  if (r /= 1) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine pick(r, weights)
    integer :: r
    integer, optional :: weights(4)
    !$omp target firstprivate(weights) map(from: r)
    r = 1
    if (present(weights)) r = weights(1)
    !$omp end target
  end subroutine
end program

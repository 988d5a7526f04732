! The host sets one element and probes another at each step, and allocates scratch of its own.
! levels: -O2
! max-bytes-to: 100000
! max-bytes-from: 100000
program boundary_set_by_host
  implicit none
  integer, parameter :: n = 4000
  real(8), allocatable :: a(:), scratch(:)
  real(8) :: probe
  integer :: step, i
  allocate(a(n), source=0d0)
  probe = 0
  do step = 1, 100
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = a(i) + 1
    end do
    allocate(scratch(step), source=a(n))
    probe = probe + scratch(step)
    deallocate(scratch)
    a(1) = -step
  end do
  if (probe /= 5050 .or. a(1) /= -100 .or. any(a(2:) /= 100)) error stop 'FAIL'
  deallocate(a)
  print *, 'PASS'
end program

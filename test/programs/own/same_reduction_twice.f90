! A `do concurrent` for the device and an OpenMP construct both sum reals.
! levels: -O0
! modes: device
! flags: -fdo-concurrent-to-openmp=device
program same_reduction_twice
  implicit none
  real :: a(8), first, second
  integer :: i
  a = 1
  first = 0
  second = 0
  do concurrent (i = 1:8) reduce(+: first)
    first = first + a(i)
  end do
  !$omp target teams distribute parallel do reduction(+: second)
  do i = 1, 8
    second = second + a(i)
  end do
  if (first /= 8 .or. second /= 8) error stop 'FAIL'
  print *, 'PASS'
end program

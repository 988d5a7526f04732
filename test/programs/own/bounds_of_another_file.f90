! Scalars of another file that are not `declare target` cost no copy, and hide from no pass what a loop covers.
! levels: -O2
! max-copies: 3
!--- grid.f90
module grid
  implicit none
  integer :: nx
  real :: weight
  real, allocatable :: u(:), v(:)
contains
  pure real function half(x)
    !$omp declare target
    real, intent(in) :: x
    half = x / 2
  end function
end module
!--- main.f90
program bounds_of_another_file
  use grid
  implicit none
  integer :: step, i
  nx = 100
  weight = 2
  allocate(u(nx), v(nx), source=1.)
  do step = 1, 5
    !$omp target teams distribute parallel do
    do i = 1, nx
      v(i) = weight * u(i)
    end do
    !$omp target teams distribute parallel do
    do i = 1, nx
      u(i) = half(v(i)) + weight
    end do
  end do
  if (any(u /= 11) .or. any(v /= 18)) error stop 'FAIL'
  deallocate(u, v)
  print *, 'PASS'
end program

! A device routine of a third file uses a `declare target` allocatable that the kernel maps by naming it.
!--- tables.f90
module tables
  implicit none
  real, allocatable :: weights(:, :)
  real, pointer :: shifts(:)
  !$omp declare target(weights, shifts)
contains
  subroutine scale_first()
    !$omp target
    shifts(1) = weights(2, 2) * shifts(2)
    !$omp end target
  end subroutine
end module
!--- lookup.f90
module lookup
  use tables
  implicit none
contains
  real function weight(i)
    !$omp declare target
    integer, value :: i
    weight = weights(i, 2)
  end function
end module
!--- main.f90
program declared_arrays_of_another_file
  use lookup
  implicit none
  real :: got
  allocate(weights(3, 2), source=4.)
  allocate(shifts(2), source=2.)
  call scale_first()
  if (shifts(1) /= 8) error stop 'FAIL: own file'
  !$omp target map(from: got)
  weights(3, 2) = 5
  got = weight(3) + weight(1)
  !$omp end target
  if (got /= 9 .or. weights(3, 2) /= 5) error stop 'FAIL: other file'
  deallocate(weights, shifts)
  print *, 'PASS'
end program

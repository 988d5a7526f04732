! A kernel writes a `declare target` scalar that a shared library has in a common block, and one of its module.
! maps-nothing: its variables are on the device from the start
! modes: device
!--- totals.f90 shared
module totals
  implicit none
  integer :: first, second, alone
  common /sums/ first, second
  !$omp declare target(/sums/, alone)
contains
  subroutine fetch()
    !$omp target update from(second, alone)
  end subroutine
end module
!--- main.f90
program declared_common_of_shared_library
  use totals
  implicit none
  !$omp target
  second = 6
  alone = 7
  !$omp end target
  !$omp target
  second = second * alone
  !$omp end target
  call fetch()
  if (second /= 42 .or. alone /= 7) error stop 'FAIL'
  print *, 'PASS'
end program

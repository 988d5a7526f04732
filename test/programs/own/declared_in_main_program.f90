! The main program's declare target variables stay on the device between kernels, however small, and without save.
! early: omp-repair-main-variables
! modes: device
! levels: -O0 -O2
program declared_in_main_program
  implicit none
  type :: pair
    integer :: first = 4, second = 5
  end type
  integer :: small(4), scalar, linked(2), got(3), i
  type(pair) :: both
  !$omp declare target(small, scalar, both)
  !$omp declare target link(linked)
  small = 1; scalar = 2; linked = 3
  !$omp target update to(small, scalar)
  small = -1; scalar = -2
  !$omp target map(tofrom: linked)
  small(1) = small(1) + scalar + both%second
  scalar = 7
  linked(2) = 9
  !$omp end target
  if (any(small /= -1) .or. scalar /= -2) error stop 'FAIL: the kernel has changed the host''s'
  if (any(linked /= [3, 9])) error stop 'FAIL: link'
  call read_on_device()
  if (any(got /= [8, 7, 1])) error stop 'FAIL: in an internal procedure'
  !$omp parallel do private(scalar)
  do i = 1, 3
    scalar = i
  end do
  if (scalar /= -2) error stop 'FAIL: a private copy'
  !$omp target update from(small, scalar)
  if (any(small /= [8, 1, 1, 1]) .or. scalar /= 7) error stop 'FAIL: the update'
  print *, 'PASS'
contains
  subroutine read_on_device()
    !$omp target map(from: got)
    got(1) = small(1)
    got(2) = scalar
    got(3) = last()
    !$omp end target
  end subroutine
  integer function last()
    !$omp declare target
    last = small(4)
  end function
end program

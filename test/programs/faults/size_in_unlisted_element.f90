! A kernel lists a component of one element, and asks for the size of another's.
! levels: -O0
! modes: device host
! fails: wrong value: FAIL
! fails-in: device
program size_in_unlisted_element
  implicit none
  type :: block
    integer, allocatable :: u(:)
  end type
  type :: state
    type(block) :: b(2)
  end type
  type(state) :: s
  allocate(s%b(1)%u(4), s%b(2)%u(6), source=1)
  !$omp target map(tofrom: s%b(1)%u)
  s%b(1)%u(1) = size(s%b(2)%u)
  !$omp end target
  if (s%b(1)%u(1) /= 6) error stop 'FAIL'
  deallocate(s%b(1)%u, s%b(2)%u)
  print *, 'PASS'
end program

! A kernel lists parts of two elements of an array component.
program parts_of_two_elements
  implicit none
  type :: block
    integer :: n
    integer, allocatable :: u(:)
  end type
  type :: state
    type(block) :: b(2)
  end type
  type(state) :: s
  allocate(s%b(1)%u(4), source=1)
  s%b(1)%n = 3
  s%b(2)%n = 7
  !$omp target map(tofrom: s%b(1)%u, s%b(2)%n)
  s%b(1)%u(2) = s%b(2)%n
  s%b(2)%n = 8
  !$omp end target
  if (sum(s%b(1)%u) /= 10 .or. any(s%b%n /= [3, 8])) error stop 'FAIL'
  deallocate(s%b(1)%u)
  print *, 'PASS'
end program

! Nested plain records go in one copy each way, behind a pointer, as a component, and into a deferred kernel.
! modes: device
! max-copies: 24
module particles
  implicit none
  type :: vector
    real :: x, y
  end type
  type :: particle
    type(vector) :: at, speed
    integer(1) :: alive
  end type
  type :: swarm
    type(particle), allocatable :: members(:, :)
  end type
end module
program plain_records_in_one_block
  use particles
  implicit none
  type(swarm) :: s
  type(particle), pointer :: strays(:)
  integer :: i
  allocate(s%members(50, 40), strays(2000), source=particle(vector(0, 0), vector(1, 2), 1))
  !$omp target teams distribute parallel do map(tofrom: s, strays)
  do i = 1, 40
    s%members(50, i)%at%y = strays(i)%speed%y
  end do
  !$omp target nowait
  strays(2000)%alive = 0
  !$omp end target
  !$omp taskwait
  if (any(s%members(50, :)%at%y /= 2) .or. count(strays%alive == 0) /= 1) error stop 'FAIL'
  deallocate(s%members, strays)
  print *, 'PASS'
end program

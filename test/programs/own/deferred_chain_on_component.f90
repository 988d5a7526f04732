! A chain of deferred targets on a component of a record that is not resident: no launch reads a device's address.
! The limit shows it without a race: each launch brings back the data, and no pointer.
! modes: device
! max-bytes-from: 12800
module shapes
  implicit none
  type :: field
    real, allocatable :: u(:), v(:)
    real :: big(1000)
  end type
contains
  subroutine steps(s)
    type(field) :: s
    integer :: k, token
    do k = 1, 200
      !$omp target map(tofrom: s%u) nowait depend(inout: token)
      s%u(1) = s%u(1) + 1
      !$omp end target
    end do
    !$omp taskwait
  end subroutine
end module
program deferred_chain_on_component
  use shapes
  implicit none
  type(field) :: s
  integer :: run
  allocate(s%u(8), s%v(8), source=0.0)
  do run = 1, 2
    call steps(s)
    if (s%u(1) /= 200 * run) error stop 'FAIL 1'
  end do
  print *, 'PASS'
end program

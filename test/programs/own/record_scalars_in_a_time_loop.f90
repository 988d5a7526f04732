! A combined loop reads the scalars of a dummy record in no clause, and what it never names stays behind.
! max-bytes-to: 6000
module solver
  implicit none
  type :: state
    integer :: cells
    real(8), allocatable :: archive(:)
    real(8) :: dt
    real(8), allocatable :: u(:)
    integer :: last(1)
  end type
contains
  subroutine advance(s)
    type(state), intent(inout) :: s
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, s%cells
      s%u(i) = s%u(i) + s%dt
      if (i == s%cells) s%last(1) = i
    end do
  end subroutine
end module
program record_scalars_in_a_time_loop
  use solver
  implicit none
  type(state) :: s
  integer :: step
  s%cells = 40
  s%last = 0
  allocate(s%u(40), source=0d0)
  allocate(s%archive(100000), source=0d0)
  do step = 1, 4
    s%dt = step
    call advance(s)
  end do
  if (any(s%u /= 10) .or. s%last(1) /= 40) error stop 'FAIL'
  deallocate(s%u, s%archive)
  print *, 'PASS'
end program

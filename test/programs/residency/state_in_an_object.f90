! A type-bound step works on two components of its object, with no data directive anywhere.
! levels: -O2
! max-bytes-to: 150000
! max-bytes-from: 150000
!--- waves.f90
module waves
  implicit none
  type wave
    integer :: n = 0
    real(8) :: dt = 1
    real(8), allocatable :: u(:), v(:), history(:)
  contains
    procedure :: step
  end type
contains
  subroutine step(self)
    class(wave) :: self
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, self%n
      self%u(i) = self%u(i) + self%dt * self%v(i)
    end do
  end subroutine
end module
!--- main.f90
program state_in_an_object
  use waves
  implicit none
  type(wave) :: w
  integer :: k
  w%n = 4000
  allocate(w%u(w%n), w%history(100), source=0d0)
  allocate(w%v(w%n), source=1d0)
  do k = 1, 100
    w%dt = k
    call w%step()
    w%history(k) = w%dt
  end do
  if (any(w%u /= 5050) .or. sum(w%history) /= 5050) error stop 'FAIL'
  deallocate(w%u, w%v, w%history)
  print *, 'PASS'
end program

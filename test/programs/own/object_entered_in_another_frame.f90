! A class dummy that one routine enters and another exits leaves no descriptor on the device.
! modes: device
include 'support.inc'
module counters
  implicit none
  type :: counter
    integer :: total = 0
    integer, allocatable :: steps(:)
  end type
contains
  subroutine enter(self)
    class(counter) :: self
    !$omp target enter data map(to: self)
  end subroutine

  subroutine add(self)
    class(counter) :: self
    !$omp target
    self%total = self%total + self%steps(2)
    !$omp end target
  end subroutine

  subroutine leave(self)
    class(counter) :: self
    !$omp target exit data map(from: self)
  end subroutine
end module
program object_entered_in_another_frame
  use counters
  use support
  implicit none
  type(counter) :: pair(2)
  integer :: k
  do k = 1, 2
    pair(k)%steps = [0, k]
    call enter(pair(k))
  end do
  do k = 1, 2
    call add(pair(k))
    call expect(pair(k)%total == 0, 'it is resident')
    call leave(pair(k))
    call expect(pair(k)%total == k, 'the total')
    deallocate(pair(k)%steps)
  end do
  print *, 'PASS'
end program

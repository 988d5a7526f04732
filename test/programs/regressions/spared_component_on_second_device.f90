! A launch on a device that is not the default one refreshes the descriptor of a spared component too.
! modes: device
module shapes
  implicit none
  type :: grid
    integer :: steps = 0
    real, allocatable :: u(:), v(:)
    real, pointer :: p(:) => null()
  end type
contains
  subroutine run(s)
    type(grid) :: s
    allocate(s%u(4), source=1.0)
    !$omp target enter data map(to: s) device(1)
    allocate(s%v(3), source=5.0)
    !$omp target device(1)
    s%steps = 4
    !$omp end target
    !$omp target update from(s) device(1)
    if (s%steps /= 4) error stop 'FAIL 1'
    if (.not. allocated(s%v)) error stop 'FAIL 2'
    !$omp target exit data map(release: s) device(1)
  end subroutine
end module
program spared_component_on_second_device
  use shapes
  implicit none
  type(grid) :: s
  call run(s)
  print *, 'PASS'
end program

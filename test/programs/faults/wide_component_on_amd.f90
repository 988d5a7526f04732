! An AMD GPU finds an integer(16) component where the host has put it.
! levels: -O0
! modes: host
! flags: --offload-arch=gfx90a -nogpulib
! fails: compile error: the device's kernel uses a component of 's' that the host does not map
program wide_component_on_amd
  implicit none
  type :: cell
    integer :: count
    integer(16) :: weight
  end type
  type(cell), allocatable :: s
  s = cell(1, 2)
  !$omp target map(tofrom: s%weight)
  s%weight = s%weight + 1
  !$omp end target
  if (s%weight /= 3) error stop 'FAIL'
  deallocate(s)
  print *, 'PASS'
end program

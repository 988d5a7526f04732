! A data region may list a component of a polymorphic dummy, of which only that component is resident.
! modes: device
module cells
  implicit none
  type :: cell
    integer :: skipped, scale, other
  end type
contains
  subroutine hold(c)
    class(cell) :: c
    !$omp target data map(tofrom: c%scale)
    !$omp end target data
  end subroutine
end module

program class_region_on_resident_part
  use cells
  implicit none
  type(cell) :: c
  c = cell(1, 2, 3)
  !$omp target data map(tofrom: c%scale)
  call hold(c)
  !$omp end target data
  if (c%scale /= 2) error stop 'FAIL'
  print *, 'PASS'
end program

! A clause may give subscripts to an optional array that is absent, or to a component of such a record.
! They then select nothing.
! levels: -O0 -O2
module bands
  implicit none
  type :: cell
    integer :: level
    integer, allocatable :: history(:)
  end type
contains
  subroutine raise_allocatable(a)
    integer, allocatable, optional :: a(:)
    integer :: i
    !$omp target enter data map(to: a(2:5))
    !$omp target teams distribute parallel do map(tofrom: a(2:5))
    do i = 2, 5
      if (present(a)) a(i) = a(i) + 1
    end do
    !$omp target exit data map(from: a(2:5))
  end subroutine

  subroutine raise_pointer(a)
    integer, pointer, optional :: a(:)
    !$omp target data map(tofrom: a(2:5))
    !$omp target map(tofrom: a(2:5))
    if (present(a)) a(3) = a(3) + 10
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine raise_of_host(a)
    integer, optional :: a(:)
    call inner()
  contains
    subroutine inner()
      !$omp target enter data map(to: a(2:5))
      !$omp target data map(tofrom: a(2:5))
      !$omp target map(tofrom: a(2:5))
      if (present(a)) a(4) = a(4) + 100
      !$omp end target
      !$omp end target data
      !$omp target exit data map(from: a(2:5))
    end subroutine
  end subroutine

  subroutine raise_cells(cells, names)
    type(cell), allocatable, optional :: cells(:)
    character(3), allocatable, optional :: names(:)
    !$omp target data map(tofrom: cells(2:5), names(2:5))
    !$omp target map(tofrom: cells(2:5), names(2:5))
    if (present(cells)) cells(5)%level = cells(5)%level + cells(2)%history(1)
    if (present(names)) names(2)(2:2) = 'x'
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine raise_history(one)
    type(cell), optional :: one
    !$omp target enter data map(to: one%history(2:3), one%level)
    call inner()
    !$omp target exit data map(from: one%history(2:3), one%level)
  contains
    subroutine inner()
      !$omp target map(tofrom: one%history(2:3)) map(to: one%level)
      if (present(one)) one%history(3) = one%history(3) + one%history(2) * one%level
      !$omp end target
    end subroutine
  end subroutine
end module

program optional_sections
  use bands
  implicit none
  integer, allocatable, target :: a(:)
  integer, pointer :: p(:)
  type(cell), allocatable :: cells(:)
  character(3), allocatable :: names(:)
  call raise_allocatable()
  call raise_pointer()
  call raise_of_host()
  call raise_cells()
  call raise_history()

  allocate(a(6), source=0)
  allocate(cells(6), names(6))
  p => a
  cells%level = 1
  cells(2)%history = [7, 8, 9]
  names(:) = 'abc'
  call raise_allocatable(a)
  call raise_pointer(p)
  call raise_of_host(a)
  call raise_cells(cells, names)
  call raise_history(cells(2))
  if (any(a /= [0, 1, 11, 101, 1, 0])) error stop 'FAIL: numbers'
  if (any(cells%level /= [1, 1, 1, 1, 8, 1])) error stop 'FAIL: records'
  if (names(2) /= 'axc' .or. names(3) /= 'abc') error stop 'FAIL: strings'
  if (any(cells(2)%history /= [7, 8, 17])) error stop 'FAIL: component'
  deallocate(a, cells, names)
  print *, 'PASS'
end program

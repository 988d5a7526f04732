! Updates, `always` and `alloc` reach the components of class dummies, pointers and nested records.
! modes: device
include 'support.inc'
module fields
  implicit none
  type :: field
    integer :: before
    integer, allocatable :: u(:)
    integer :: after
  end type
  type, extends(field) :: tracer
    integer :: species
    integer, allocatable :: source(:)
  end type
  type :: model
    integer :: step
    type(field) :: air
  end type
contains
  subroutine enter(f)
    class(field) :: f
    !$omp target enter data map(alloc: f)
    !$omp target update to(f)
  end subroutine

  subroutine leave(f)
    class(field) :: f
    !$omp target exit data map(from: f)
  end subroutine

  subroutine set(f, value)
    class(field) :: f
    integer :: value
    f%before = value
    f%u = [value, value]
    f%after = value
  end subroutine

  integer function on_device(f)
    type(field) :: f
    !$omp target map(from: on_device) map(present, alloc: f)
    on_device = 100 * f%before + 10 * f%u(2) + f%after
    !$omp end target
  end function
end module
program record_updates_of_every_kind
  use fields
  use support
  implicit none
  type(tracer) :: t
  type(model), pointer :: m
  integer :: i
  call set(t, 1)
  t%species = 2
  t%source = [3, 4]
  call enter(t)
  call set(t, 9)
  t%source = 9
  call expect(on_device(t%field) == 111, 'update of a class dummy')
  !$omp target teams distribute parallel do
  do i = 1, 2
    t%u(i) = t%species * t%source(i)
  end do
  call leave(t)
  call expect(all(t%u == [6, 8]) .and. all(t%source == [3, 4]), 'the components of an extension')

  allocate(m)
  call set(m%air, 1)
  !$omp target data map(to: m)
  call set(m%air, 2)
  call expect(on_device(m%air) == 111, 'a map of a present record')
  !$omp target update to(m%air) nowait
  !$omp taskwait
  call expect(on_device(m%air) == 222, 'update of a component')
  call set(m%air, 3)
  !$omp target map(always, tofrom: m)
  m%air%u(2) = m%air%u(2) + m%air%before + m%air%after
  m%step = 7
  !$omp end target
  call expect(m%air%u(2) == 9 .and. m%step == 7, 'always')
  !$omp end target data
  deallocate(m, t%u, t%source)
  print *, 'PASS'
end program

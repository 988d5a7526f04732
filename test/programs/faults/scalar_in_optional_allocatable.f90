! A kernel lists a scalar that lies behind an allocatable component of an optional, allocatable record.
! levels: -O0
! modes: device
! fails: compile error: flang maps the wrong storage for 'm%inner%n'
program scalar_in_optional_allocatable
  implicit none
  type :: block
    integer :: n
  end type
  type :: mesh
    type(block), allocatable :: inner
  end type
  type(mesh), allocatable :: s
  allocate(s)
  s%inner = block(1)
  call bump(s)
  if (s%inner%n /= 2) error stop 'FAIL'
  deallocate(s)
  print *, 'PASS'
contains
  subroutine bump(m)
    type(mesh), allocatable, optional :: m
    !$omp target map(tofrom: m%inner%n)
    m%inner%n = m%inner%n + 1
    !$omp end target
  end subroutine
end program

! Sections whose constant bounds leave no elements move none, of allocatables, components and strings, at any dimension.
! modes: device
program empty_sections_of_every_kind
  implicit none
  integer, parameter :: halo = 0
  type :: grid
    integer :: edge(3)
    integer, allocatable :: u(:)
  end type
  type(grid) :: g
  integer, allocatable :: c(:, :)
  character(2) :: names(3)
  integer :: a(3), ran
  allocate(c(2, 3), source=1)
  g = grid(1, [1, 1])
  names = 'aa'
  a = 1
  !$omp target data map(to: c, g%edge, g%u, names)
  c = 2
  g%edge = 2
  g%u(:) = 2
  names = 'bb'
  !$omp target update from(c(:, 1:halo), g%edge(1:halo), g%u(2:1), names(1:halo))
  !$omp end target data
  !$omp target map(from: a(1:halo), ran)
  ran = 1
  !$omp end target
  if (any(c /= 2) .or. any(g%edge /= 2) .or. any(g%u /= 2) .or. any(names /= 'bb') .or. any(a /= ran)) error stop 'FAIL'
  deallocate(c, g%u)
  print *, 'PASS'
end program

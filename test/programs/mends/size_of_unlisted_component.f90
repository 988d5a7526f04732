! A kernel that lists components of an allocatable record may ask for the size of another.
program size_of_unlisted_component
  implicit none
  type :: inner
    real, allocatable :: w(:)
  end type
  type :: outer
    real, allocatable :: u(:), v(:)
    type(inner), allocatable :: boxed
  end type
  type(outer), allocatable :: r
  allocate(r)
  allocate(r%boxed)
  allocate(r%u(5), r%v(2), r%boxed%w(3))
  r%boxed%w = 1
  r%v = 0
  !$omp target map(to: r%boxed%w) map(tofrom: r%v)
  r%v(1) = size(r%u) + r%boxed%w(1)
  !$omp end target
  if (r%v(1) /= 6) error stop 'FAIL'
  !$omp target map(from: r%v)
  r%v(1) = size(r%u)
  r%v(2) = 0
  !$omp end target
  if (r%v(1) /= 5 .or. size(r%u) /= 5) error stop 'FAIL'
  deallocate(r)
  print *, 'PASS'
end program

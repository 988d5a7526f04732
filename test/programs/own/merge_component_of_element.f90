! A component of an element of a nested array comes back when two clauses list it.
program merge_component_of_element
  type :: t0
    real, allocatable :: w(:)
  end type
  type :: t1
    type(t0), allocatable :: list(:)
  end type
  type :: t2
    type(t1), allocatable :: boxed
  end type
  type(t2), allocatable :: r
  allocate(r); allocate(r%boxed); allocate(r%boxed%list(2)); allocate(r%boxed%list(2)%w(3))
  r%boxed%list(2)%w = 1
  call s(r)
  if (any(r%boxed%list(2)%w /= [2, 1, 1])) error stop 'FAIL'
  deallocate(r)
  print *, 'PASS'
contains
  subroutine s(r)
    type(t2), allocatable :: r
    !$omp target map(to: r%boxed%list(2)%w) map(from: r%boxed%list(2)%w)
    r%boxed%list(2)%w(1) = r%boxed%list(2)%w(1) + 1
    !$omp end target
  end subroutine
end program

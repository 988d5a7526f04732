! A routine reads what its kernel has stored through a dummy with a descriptor, also where the kernel is inlined into it.
! levels: -O1 -O2 -O3
module steps
  implicit none
  type :: state
    real :: u(6), last
  end type
contains
  subroutine step_object(s, n)
    class(state) :: s
    integer :: n, i
    !$omp target
    do i = 1, n
      s%u(i) = s%u(i) + 1
    end do
    !$omp end target
    s%last = s%u(6)
  end subroutine

  subroutine step_array(a, before, after)
    real :: a(:), before, after
    before = a(1)
    !$omp target
    a(1) = a(1) + 1
    !$omp end target
    after = a(1)
  end subroutine

  subroutine read_between_stores(a, seen)
    real :: a(:), seen
    a(2) = 7
    !$omp target map(from: seen)
    seen = a(2)
    !$omp end target
    a(2) = 8
  end subroutine
end module

program kernel_store_seen_on_host
  use steps
  implicit none
  type(state) :: s
  real :: a(4), before, after, seen
  integer :: step
  s = state(1., 0.)
  do step = 1, 3
    call step_object(s, 6)
  end do
  if (s%last /= 4) error stop 'FAIL: object'
  a = 1
  call step_array(a, before, after)
  if (before /= 1 .or. after /= 2) error stop 'FAIL: array'
  call read_between_stores(a, seen)
  if (seen /= 7 .or. a(2) /= 8) error stop 'FAIL: read'
  print *, 'PASS'
end program

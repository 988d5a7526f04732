! Kernels read, write and loop over `declare target` scalars of another file, under other names, beside ones that are not.
! product-flags: --offload-check
! warns: what the kernel writes to 'plain' is lost
! modes: device
!--- state.f90
module state
  implicit none
  integer :: cells = 2, calls = 0, plain = 3
  complex(8) :: phase = (0, 0)
  real :: linked = 1
  !$omp declare target(cells, calls, phase)
  !$omp declare target link(linked)
contains
  subroutine count_call()
    !$omp declare target
    calls = calls + 1
  end subroutine
end module
!--- relay.f90
module relay
  use state, n => cells
end module
!--- main.f90
program declared_scalars_of_every_use
  use relay
  implicit none
  integer :: a(8), i, seen, order
  real(8) :: part
  n = 5
  phase = (1, 2)
  !$omp target update to(n, phase)
  n = 8
  phase = (0, 0)
  a = -1
  !$omp target teams distribute parallel do map(tofrom: a)
  do i = 1, n
    a(i) = n + plain
  end do
  if (any(a /= [8, 8, 8, 8, 8, -1, -1, -1])) error stop 'FAIL: bounds'

  !$omp target map(from: part)
  part = aimag(phase)
  !$omp end target
  if (part /= 2) error stop 'FAIL: complex'

  !$omp target map(from: seen)
  call count_call()
  call count_call()
  plain = plain + calls
  seen = plain
  !$omp end target
  if (seen /= 5 .or. plain /= 3 .or. calls /= 0) error stop 'FAIL: callee'

  !$omp target nowait depend(out: order)
  calls = 40
  !$omp end target
  !$omp target nowait depend(in: order) map(from: seen)
  seen = calls
  !$omp end target
  !$omp taskwait
  if (seen /= 40) error stop 'FAIL: deferred'

  !$omp target firstprivate(n) map(from: seen)
  seen = n
  !$omp end target
  if (seen /= 8) error stop 'FAIL: listed'

  !$omp target if(n < 0) map(from: seen)
  seen = n
  !$omp end target
  if (seen /= 8) error stop 'FAIL: on the host'

  !$omp target
  linked = linked + 1
  !$omp end target
  if (linked /= 2) error stop 'FAIL: link'
  print *, 'PASS'
end program

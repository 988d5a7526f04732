! An update moves the elements of its section and no others, whatever kind of array it is cut from.
! modes: device
! levels: -O0 -O2
module faces
  implicit none
  type :: cell
    real(8) :: mass
    complex(8) :: phase
  end type
  type :: patch
    integer :: fixed(4, 5)
    integer, allocatable :: grown(:, :)
  end type
  integer, allocatable, target :: u(:, :, :)
  integer :: wanted(0:5, -1:3, 4)
contains
  ! The host's copy becomes 0, and each element of the device's a number of its own.
  subroutine reset()
    u = numbered()
    !$omp target update to(u)
    u = 0
    wanted = 0
  end subroutine
  function numbered()
    integer :: numbered(0:5, -1:3, 4), i
    numbered = reshape([(i, i = 1, 120)], [6, 5, 4])
  end function
  subroutine expect(i, j, k, step)
    integer :: i(2), j(2), k(2), step, full(0:5, -1:3, 4)
    full = numbered()
    wanted(i(1):i(2):step, j(1):j(2), k(1):k(2)) = full(i(1):i(2):step, j(1):j(2), k(1):k(2))
    if (any(u /= wanted)) then
      print *, i, j, k
      error stop 'FAIL'
    end if
    call reset()
  end subroutine
  subroutine whole_dummy(a)
    integer :: a(:, :)
    !$omp target update from(a)
  end subroutine
  subroutine row_of_dummy(a)
    integer :: a(2:, :)
    !$omp target update from(present: a(3, :))
  end subroutine
  subroutine explicit_shape(a, n, m)
    integer :: n, m, a(n, m, *)
    !$omp target update from(a(2:3, m, 2:4))
  end subroutine
  subroutine deferred(a, token)
    integer :: a(:, :, :), token
    !$omp target update from(a(6, :, :)) nowait depend(inout: token)
  end subroutine
end module
program update_of_faces
  use faces
  use omp_lib
  implicit none
  integer, pointer :: p(:, :)
  integer :: i, j, k, token, small(4, 5)
  type(patch) :: s
  type(cell), target :: cells(3, 4)
  complex(8), pointer :: phases(:, :)
  allocate(u(0:5, -1:3, 4))
  !$omp target enter data map(alloc: u)
  call reset()
  i = 2; j = 1; k = 3
  !$omp target update from(u(i, :, :))
  call expect([2, 2], [-1, 3], [1, 4], 1)
  !$omp target update from(u(:, j, :)) device(omp_get_default_device())
  call expect([0, 5], [1, 1], [1, 4], 1)
  !$omp target update from(u(:, j, k))
  call expect([0, 5], [1, 1], [3, 3], 1)
  !$omp target update from(u(i, j, k))
  call expect([2, 2], [1, 1], [3, 3], 1)
  !$omp target update from(u(1:4, :, 2:3)) if(i > 0)
  call expect([1, 4], [-1, 3], [2, 3], 1)
  !$omp target update from(u(1:4, :, 2:3)) if(i < 0)
  !$omp target update from(u(k:j, k:j, :))
  call expect([1, 0], [1, 0], [1, 0], 1)
  !$omp target update from(u(1:2, 0:1, 2:3)) nowait
  !$omp taskwait
  call expect([1, 2], [0, 1], [2, 3], 1)
  call whole_dummy(u(3, :, :))
  call expect([3, 3], [-1, 3], [1, 4], 1)
  call whole_dummy(u(5:1:-2, :, 2))
  call expect([1, 5], [-1, 3], [2, 2], 2)
  call row_of_dummy(u(:, 2, :))
  call expect([1, 1], [2, 2], [1, 4], 1)
  call explicit_shape(u, 6, 5)
  call expect([1, 2], [3, 3], [2, 4], 1)
  p => u(0:4:2, 0, :)
  !$omp target update from(p)
  call expect([0, 4], [0, 0], [1, 4], 2)

  !$omp parallel num_threads(2)
  !$omp single
  !$omp target teams distribute parallel do nowait depend(out: token)
  do k = 1, 4
    u(5, :, k) = -k
  end do
  call deferred(u, token)
  !$omp target update to(u(0, :, :)) depend(in: token)
  if (any(u(5, :, 3) /= -3) .or. count(u /= 0) /= 20) error stop 'FAIL: deferred'
  !$omp end single
  !$omp end parallel
  !$omp target exit data map(from: u)
  if (any(u(0, :, :) /= 0) .or. count(u == 0) /= 20) error stop 'FAIL: to'

  allocate(s%grown(3, 3), source=1)
  s%fixed = 1; small = 1; cells = cell(1, 1)
  phases => cells%phase
  !$omp target data map(to: s%fixed, s%grown, small, cells)
  s%fixed = 0; s%grown = 0; small = 0; cells = cell(0, 0)
  !$omp target update from(s%fixed(2, :), s%grown(i, :), small(2:3, 2:4), small(1:2, 5))
  !$omp target update from(cells(1, :), phases(2, 1), phases(3, 2:3))
  !$omp end target data
  if (any(s%fixed(2, :) /= 1) .or. sum(s%fixed) /= 5) error stop 'FAIL: fixed component'
  if (any(s%grown(2, :) /= 1) .or. sum(s%grown) /= 3) error stop 'FAIL: allocatable component'
  if (any(small(2:3, 2:4) /= 1) .or. any(small(1:2, 5) /= 1) .or. sum(small) /= 8) error stop 'FAIL: local'
  if (any(cells(1, :)%mass /= 1) .or. sum(cells%mass) /= 4) error stop 'FAIL: records'
  if (cells(2, 1)%phase /= 1 .or. cells(3, 3)%phase /= 1 .or. sum(cells%phase) /= 7) error stop 'FAIL: parts'
  deallocate(u, s%grown)
  print *, 'PASS'
end program

! A construct may list parts of several elements, whichever lies first, of any kind of array and at any depth.
module patches
  implicit none
  type :: patch
    integer :: n
    integer, allocatable :: u(:)
    integer :: other = 77
  end type
  type :: box
    type(patch), allocatable :: inner
  end type
  type :: level
    type(box) :: boxes(3)
  end type
contains
  subroutine described(p, i, j)
    type(patch), allocatable :: p(:)
    integer, value :: i, j
    !$omp target map(to: p(i)%u) map(from: p(j)%n)
    p(j)%n = p(i)%u(2)
    !$omp end target
  end subroutine

  subroutine shaped(p, i, j)
    type(patch) :: p(:)
    integer, value :: i, j
    !$omp target enter data map(to: p(i)%u) map(alloc: p(j)%u)
    !$omp target map(alloc: p(i)%u, p(j)%u)
    p(j)%u(1) = p(i)%u(1) + 100
    p(j)%u(2) = 0
    !$omp end target
    p(j)%other = 78
    !$omp target exit data map(release: p(i)%u) map(from: p(j)%u)
  end subroutine

  subroutine sized(p, i, j)
    integer, value :: i, j
    type(patch) :: p(3)
    !$omp target map(to: p(i)%n) map(tofrom: p(j)%u)
    p(j)%u(2) = p(i)%n
    !$omp end target
  end subroutine

  subroutine boxed(l, i, j)
    type(level) :: l
    integer, value :: i, j
    !$omp target map(to: l%boxes(i)%inner%n) map(tofrom: l%boxes(j)%inner%u)
    l%boxes(j)%inner%u(1) = l%boxes(i)%inner%n
    !$omp end target
  end subroutine

  subroutine hosted(l)
    type(level) :: l
    call launch
  contains
    subroutine launch
      !$omp target map(to: l%boxes(3)%inner%u) map(from: l%boxes(3)%inner%n) map(tofrom: l%boxes(1)%inner%n)
      l%boxes(3)%inner%n = l%boxes(3)%inner%u(1)
      l%boxes(1)%inner%n = l%boxes(1)%inner%n + 1
      !$omp end target
    end subroutine
  end subroutine
end module

program elements_in_any_order
  use patches
  implicit none
  type(patch), allocatable :: p(:)
  type(level) :: l
  integer :: k
  allocate(p(3))
  do k = 1, 3
    p(k) = patch(k, [10*k, 20*k])
    l%boxes(k)%inner = p(k)
  end do
  call described(p, 3, 1)
  if (any(p%n /= [60, 2, 3]) .or. any(p%other /= 77)) error stop 'FAIL: allocatable'
  call shaped(p, 3, 2)
  if (any(p(2)%u /= [130, 0]) .or. p(2)%other /= 78) error stop 'FAIL: assumed shape'
  call sized(p, 3, 1)
  call sized(p, 1, 3)
  if (p(1)%u(2) /= 3 .or. p(3)%u(2) /= 60) error stop 'FAIL: explicit shape'
  call boxed(l, 3, 1)
  call boxed(l, 2, 2)
  if (l%boxes(1)%inner%u(1) /= 3 .or. l%boxes(2)%inner%u(1) /= 2) error stop 'FAIL: behind allocatables'
  call hosted(l)
  if (l%boxes(3)%inner%n /= 30 .or. l%boxes(1)%inner%n /= 2) error stop 'FAIL: of a host procedure'
  deallocate(p, l%boxes(1)%inner, l%boxes(2)%inner, l%boxes(3)%inner)
  print *, 'PASS'
end program

! A kernel sees each state of a descriptor that came as arguments: unallocated after use, empty, remapped, scalar.
module states
  implicit none
  real, allocatable :: grid(:, :, :)
contains
  subroutine look(a, p, s, text, seen)
    integer, allocatable :: a(:, :)
    integer, pointer :: p(:), s
    character(5), allocatable :: text
    integer :: seen(6)
    !$omp target map(from: seen)
    seen = 0
    if (allocated(a)) seen(1) = 100 + size(a) + lbound(a, 2)
    if (associated(p)) seen(2) = p(lbound(p, 1) + 1) + 10 * lbound(p, 1)
    if (associated(s)) seen(3) = s
    if (allocated(text)) seen(4) = ichar(text(5:5))
    if (allocated(grid)) seen(5) = int(grid(2, 0, 7))
    if (associated(s)) s = s + 1
    !$omp end target
  end subroutine
end module

program descriptor_states
  use states
  implicit none
  integer, allocatable :: a(:, :)
  integer, pointer :: p(:) => null(), s => null()
  character(5), allocatable :: text
  integer, target :: pool(10), one
  integer :: seen(6), status, i
  pool = [(i, i = 1, 10)]
  call look(a, p, s, text, seen)
  if (any(seen /= 0)) error stop 'FAIL: nothing is allocated'
  allocate(a(3, -4:-3), grid(2, -1:0, 6:7))
  text = 'abcde'; grid = 0; grid(2, 0, 7) = 9; one = 5
  p(-2:) => pool(4:8); s => one
  call look(a, p, s, text, seen)
  if (any(seen /= [102, -15, 5, ichar('e'), 9, 0]) .or. one /= 6) error stop 'FAIL: all are allocated'
  ! The runtime's deallocation leaves the extents as they were.
  deallocate(a, grid, text, stat=status)
  nullify(p, s)
  call look(a, p, s, text, seen)
  if (any(seen /= 0)) error stop 'FAIL: all are deallocated again'
  allocate(a(0, 3))
  call look(a, p, s, text, seen)
  if (seen(1) /= 101) error stop 'FAIL: an empty array'
  deallocate(a)
  print *, 'PASS'
end program

! Strings go to the device and come back whole, however they are declared.
! levels: -O0 -O2
module labels
  implicit none
  type :: tagged
    character(:), allocatable :: tag
  end type
  character(:, 4), allocatable :: title
contains
  subroutine dummies(assumed, shaped, sized, n, m)
    integer :: n, m, i
    character(*) :: assumed(n), shaped(:)
    character(m, 4) :: sized(n)
    character(m) :: automatic(n)
    automatic = 'aaaaaa'
    !$omp target teams distribute parallel do
    do i = 1, n
      assumed(i)(6:6) = 'x'
      shaped(i)(6:6) = 'y'
      sized(i)(6:6) = 4_'z'
      automatic(i)(6:6) = automatic(i)(5:5)
      automatic(i)(1:1) = 'b'
    end do
    if (any(automatic /= 'baaaaa')) error stop 'FAIL: automatic'
  end subroutine
  subroutine resident(names, n)
    integer :: n, i
    character(*) :: names(n)
    !$omp target enter data map(to: names)
    names(2:3) = 'second'
    !$omp target update to(names(2:3))
    !$omp target teams distribute parallel do
    do i = 1, n
      names(i)(1:1) = names(i)(6:6)
    end do
    !$omp target exit data map(from: names)
  end subroutine
end module
program strings_of_every_kind
  use labels
  implicit none
  character(6) :: a(4), b(4), grid(3, 3)
  character(6, 4) :: c(4)
  character(2, 4) :: short
  character(:), allocatable :: list(:), never
  character(:, 2), pointer :: narrow
  character(6), allocatable :: fixed(:)
  type(tagged) :: item
  integer :: i, got(4)
  a = 'abcdef'; b = 'abcdef'; c = 4_'abcdef'
  call dummies(a, b, c, 4, 6)
  if (any(a /= 'abcdex') .or. any(b /= 'abcdey') .or. any(c /= 4_'abcdez')) error stop 'FAIL: dummies'
  call resident(a, 4)
  if (any(a /= ['xbcdex', 'decond', 'decond', 'xbcdex'])) error stop 'FAIL: resident'

  title = repeat(4_'t', 50)
  list = ['first ', 'second', 'third ']
  fixed = list
  item%tag = 'component'
  allocate(character(9, 2) :: narrow)
  narrow = 2_'123456789'
  grid = 'before'
  !$omp target data map(tofrom: title, list, fixed, narrow, item%tag, grid, never)
  list(3) = 'latest'; fixed(2) = 'newest'; grid(2, :) = 'middle'; grid(1, :2) = 'middle'
  !$omp target update to(list(3:3), fixed(2:2), grid(2, :))
  !$omp target update to(grid(1, :2))
  !$omp target
  title(50:50) = 4_'e'
  list(1) = list(3)
  fixed(3) = fixed(2)
  narrow(1:1) = narrow(9:9)
  item%tag(9:9) = 'T'
  !$omp end target
  !$omp end target data
  if (title(49:) /= 4_'te' .or. narrow /= 2_'923456789' .or. item%tag /= 'componenT') error stop 'FAIL: scalars'
  if (any(list /= ['latest', 'second', 'latest'])) error stop 'FAIL: deferred length'
  if (any(fixed /= ['first ', 'newest', 'newest'])) error stop 'FAIL: fixed length'
  if (any(grid(2, :) /= 'middle') .or. any(grid(1, :2) /= 'middle') .or. count(grid == 'before') /= 4) &
    error stop 'FAIL: row'

  short = 4_'pq'
  !$omp target parallel do firstprivate(short, c) map(to: b(3:4)) nowait
  do i = 3, 4
    got(i) = ichar(short(2:2)) + ichar(c(i)(6:6)) + ichar(b(i)(6:6))
  end do
  !$omp taskwait
  if (any(got(3:) /= ichar('q') + ichar('z') + ichar('y'))) error stop 'FAIL: firstprivate'
  deallocate(title, list, fixed, narrow, item%tag)
  print *, 'PASS'
end program

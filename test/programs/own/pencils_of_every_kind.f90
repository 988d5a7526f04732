! A section with scalar subscripts is the storage that moves, whatever holds the array and whichever directive lists it.
! early: omp-repair-string-extents
module pencils
  implicit none
  type :: field
    integer, allocatable :: u(:, :, :)
    integer :: fixed(3, 4, 5)
  end type
  integer, pointer :: shared(:, :, :, :)
contains
  subroutine explicit(a, n, m, j, k)
    integer :: n, m, j, k, a(0:n - 1, m, *)
    !$omp target map(tofrom: a(1:2, j, k))
    a(1:2, j, k) = a(1:2, j, k) + 1
    !$omp end target
  end subroutine

  subroutine assumed(a, j, k)
    integer :: a(:, :, :), j, k
    !$omp target enter data map(to: a(:, j, k))
    !$omp target map(alloc: a(:, j, k))
    a(2, j, k) = a(2, j, k) + 10
    !$omp end target
    !$omp target update from(a(2, j, k))
    !$omp target exit data map(release: a(:, j, k))
  end subroutine

  subroutine strings(names, j, k)
    character(3) :: names(2, 3, 4)
    integer :: j, k
    !$omp target map(tofrom: names(1:2, j, k))
    names(2, j, k)(1:1) = names(1, j, k)(2:2)
    !$omp end target
  end subroutine
end module

program pencils_of_every_kind
  use pencils
  implicit none
  integer :: a(3, 4, 5), want(3, 4, 5), i, j, k
  character(3) :: names(2, 3, 4)
  type(field) :: f
  j = 2
  k = 4
  a = reshape([(i, i = 1, 60)], shape(a))
  want = a
  call explicit(a, 3, 4, j, k)
  call assumed(a, 3, 5)
  want(2:3, j, k) = want(2:3, j, k) + 1
  want(2, 3, 5) = want(2, 3, 5) + 10
  if (any(a /= want)) error stop 'FAIL: dummies'

  f%u = a
  f%fixed = a
  !$omp target map(tofrom: f%u(1:3, j, k), f%fixed(2:3, j, k))
  f%u(3, j, k) = f%fixed(2, j, k)
  f%fixed(3, j, k) = f%u(1, j, k)
  !$omp end target
  if (f%u(3, j, k) /= a(2, j, k) .or. f%fixed(3, j, k) /= a(1, j, k)) error stop 'FAIL: components'
  deallocate(f%u)

  allocate(shared(2, -1:1, 3, 2:5), source=7)
  !$omp target map(tofrom: shared(2, 0, j, k)) nowait
  shared(2, 0, j, k) = shared(2, 0, j, k) * 2
  !$omp end target
  !$omp taskwait
  if (shared(2, 0, j, k) /= 14 .or. count(shared /= 7) /= 1) error stop 'FAIL: rank 4'
  deallocate(shared)

  names = 'abc'
  names(1, j, k) = 'xyz'
  call strings(names, j, k)
  if (names(2, j, k) /= 'ybc') error stop 'FAIL: strings'
  print *, 'PASS'
end program

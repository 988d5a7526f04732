! Fortran's runtime sees the kernel's values, and brings back no array but those that it is given.
! levels: -O2
! max-bytes-to: 90000
! max-bytes-from: 90000
!--- bump.f90
subroutine bump(x, n)
  implicit none
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine
!--- uses.f90
subroutine use_it(which, x, seen)
  implicit none
  integer :: which, place(2), i
  real(8) :: x(:, :), seen
  real(8), allocatable :: y(:, :)
  character(400) :: line
  select case (which)
  case (1)
    write(line, '(36f8.1)') x
    read(line, *) seen, seen
  case (2)
    line = '5 6 7'
    read(line, *) x(2, 2), x(3:4, 1)
  case (3)
    seen = sum(norm2(x, dim=1))
  case (4)
    place = findloc(x, 19d0)
    seen = place(1) + 10 * place(2)
  case (5)
    y = cshift(x, [1, 2, 3, 4, 5, 6])
    seen = y(1, 3)
  case (6)
    x = matmul(x, x) / 1024
  case (7)
    seen = sum(pack(x, x > 3))
  case (8)
    allocate(y, source=x(6:1:-1, :))
    seen = y(1, 2)
  case (9)
    call scale_all(x(1:5:2, :), 18)
  case (10)
    call random_init(.true., .false.)
    call random_number(x(:, 2))
  case (11)
    y = x
    y = eoshift(y, 1, x(1, :))
    seen = sum(y) + sum([(x(i, 1), x(:, i), i = 1, 3)])
  end select
end subroutine
subroutine scale_all(x, n)
  real(8) :: x(n)
  call bump(x, n)
  x = 2 * x
end subroutine
!--- main.f90
program fortran_runtime
  implicit none
  interface
    subroutine use_it(which, x, seen)
      real(8) :: x(:, :), seen
      integer :: which
    end subroutine
  end interface
  real(8) :: x(6, 6), twin(6, 6), other(5000), seen(11), expected(11)
  integer :: which, i
  twin = reshape([(i, i = 1, 36)], [6, 6])
  x = twin
  other = 0
  seen = 0
  expected = 0
  do which = 1, 11
    twin = twin + 1
    call use_it(which, twin, expected(which))
  end do
  do which = 1, 11
    call bump(other, 5000)
    call bump(x, 36)
    call use_it(which, x, seen(which))
  end do
  if (any(seen /= expected) .or. any(x /= twin) .or. any(other /= 11)) error stop 'FAIL'
  print *, 'PASS'
end program

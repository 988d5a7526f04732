! Statements that need Fortran's runtime give a kernel the host's answers.
module array_statements
  implicit none
contains
  real(8) function reversed(x, k)
    !$omp declare target
    integer :: k, j
    real(8) :: x(k), y(k)
    do j = 1, k
      y(k + 1 - j) = x(j)
    end do
    x(1) = y(1)
    reversed = y(1) - y(k)
  end function

  real(8) function on_heap(k)
    !$omp declare target
    integer :: k
    real(8), allocatable :: y(:)
    allocate(y(k))
    y = k
    y = [y, 1d0]
    on_heap = sum(y)
  end function

  complex(8) function turned(z, power)
    !$omp declare target
    complex(4), value :: z
    integer(8), value :: power
    turned = z ** 3 / cmplx(1, 2, 8) + real(z, 8) ** power
  end function

  subroutine both(a, m, r, n, k, is_device)
    integer :: n, k, i
    logical :: is_device
    real(8) :: a(k, n), b(k, n), m(4, 4), r(8, n), w(4), t(4, 4)
    complex(8) :: z
    !$omp target teams distribute parallel do private(w, t, z) map(to: a, m) map(from: r) map(alloc: b) if(target: is_device)
    do i = 1, n
      b(:, i) = a(:, i)
      b(2:k, i) = b(1:k - 1, i)
      r(1, i) = b(3, i)
      w = matmul(m, a(:, i))
      where (w > 30) w = 0
      r(2, i) = w(2) + w(4)
      t = m
      r(3, i) = reversed(t(1, :), k)
      w = sum(t, dim=1)
      r(4, i) = w(1)
      r(5, i) = on_heap(k)
      z = cmplx(a(1, i) / 9, 1, 8)
      r(6, i) = real(exp(z) + sqrt(z) + z ** k + 1 / z)
      r(7, i) = aimag(turned(cmplx(z), int(k, 8))) + real(turned(cmplx(z), int(-k, 8)))
      r(8, i) = sum(cshift(pack(a(:, i), a(:, i) > 2), 1)) + sum(maxloc(t))
    end do
  end subroutine
end module

program gpu_array_statements
  use array_statements
  implicit none
  real(8) :: a(4, 50), m(4, 4), r(8, 50), s(8, 50)
  integer :: i
  a = reshape([(1 + mod(i * 7, 11) * 0.37d0, i = 1, 200)], [4, 50])
  m = a(:, 5:8)
  call both(a, m, r, 50, 4, .true.)
  call both(a, m, s, 50, 4, .false.)
  if (all(abs(r - s) <= 1d-5 * abs(s))) then
    print *, 'PASS'
  else
    print *, 'FAIL', maxloc(abs(r - s))
  end if
end program

! An array is sent unless the kernel's stores leave out none of its elements.
! levels: -O2
module fills
  implicit none
contains
  subroutine rows(a, first, last, columns)
    integer :: a(:, :), first, last, columns, i, j
    !$omp target teams distribute parallel do
    do j = 1, columns
      do i = first, last
        a(i, j) = 1
      end do
    end do
  end subroutine
  subroutine transposed(a, n, m)
    integer :: n, m, a(n, m), i, j
    !$omp target teams distribute parallel do collapse(2)
    do i = n, 1, -1
      do j = 1, m
        a(i, j) = 1
      end do
    end do
  end subroutine
  subroutine awkward(a, b, c, d, e, f, n)
    integer :: n, a(n, n), b(n), c(n), d(n), e(n, n), i, j
    complex :: f(n)
    !$omp target teams distribute parallel do
    do j = 1, n
      do i = 1, j
        a(i, j) = 1
      end do
      if (j /= 2) b(j) = 1
      c((j + 1) / 2) = 1
      f(j)%re = 1
      do i = 1, n
        if (i == 3) exit
        e(i, j) = 1
      end do
    end do
    !$omp target teams distribute parallel do
    do j = 1, n, 2
      d(j) = 1
    end do
  end subroutine
  subroutine copy(to, from)
    integer, pointer :: to(:), from(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(to)
      to(i) = from(i) + 1
    end do
  end subroutine
  subroutine to_resident_bound(a, n)
    integer :: a(4), n, i
    !$omp target teams distribute parallel do map(to: n)
    do i = 1, n
      a(i) = 1
    end do
  end subroutine
end module

program overwritten_in_part_or_whole
  use fills
  implicit none
  integer :: a(4, 4), e(4, 4), b(4), c(4), n
  integer, target :: d(4)
  integer, pointer :: p(:), q(:)
  complex :: f(4)
  a = 7; call rows(a, 1, 4, 4); call expect(sum(a), 16)
  a = 7; call rows(a, 2, 4, 4); call expect(sum(a), 40)
  a = 7; call rows(a, 1, 3, 4); call expect(sum(a), 40)
  a = 7; call rows(a, 1, 4, 3); call expect(sum(a), 40)
  a = 7; call rows(a, 1, 0, 4); call expect(sum(a), 112)
  a = 7; call rows(a, 1, 4, 0); call expect(sum(a), 112)
  a = 7; call transposed(a, 4, 4); call expect(sum(a), 16)

  a = 7; b = 7; c = 7; d = 7; e = 7; f = (7, 7)
  call awkward(a, b, c, d, e, f, 4)
  call expect(sum(a), 52); call expect(sum(b), 10); call expect(sum(c), 16)
  call expect(sum(d), 16); call expect(sum(e), 64); call expect(int(sum(f%im)), 28)

  d = 7; p => d; q => d
  call copy(p, q); call expect(sum(d), 32)

  b = 7; n = 2
  !$omp target data map(to: n)
  n = 4
  call to_resident_bound(b, n)
  !$omp end target data
  ! The host runs all four iterations, and a device the two that its own n asks for.
  if (any(b(:2) /= 1) .or. b(3) /= b(4) .or. (b(4) /= 1 .and. b(4) /= 7)) error stop 'FAIL: resident bound'
  print *, 'PASS'
contains
  subroutine expect(got, wanted)
    integer :: got, wanted
    if (got == wanted) return
    print *, 'FAIL: got', got, 'and not', wanted
    error stop
  end subroutine
end program

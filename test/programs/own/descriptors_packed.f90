! A kernel with too many descriptors for its parameters gets the rest in one copy.
! max-copies: 12
program descriptors_packed
  implicit none
  integer :: p(2, 2, 2, 24), k
  do k = 1, 24
    p(:, :, :, k) = k
  end do
  !$omp target data map(tofrom: p)
  do k = 1, 10
    call add(p(:, :, :, 1), p(:, :, :, 2), p(:, :, :, 3), p(:, :, :, 4), p(:, :, :, 5), p(:, :, :, 6), &
      p(:, :, :, 7), p(:, :, :, 8), p(:, :, :, 9), p(:, :, :, 10), p(:, :, :, 11), p(:, :, :, 12), &
      p(:, :, :, 13), p(:, :, :, 14), p(:, :, :, 15), p(:, :, :, 16), p(:, :, :, 17), p(:, :, :, 18), &
      p(:, :, :, 19), p(:, :, :, 20), p(:, :, :, 21), p(:, :, :, 22), p(:, :, :, 23), p(:, :, :, 24))
  end do
  !$omp end target data
  if (p(2, 1, 2, 24) /= 24 + 10 * 276) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine add(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, &
      a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24)
    integer, dimension(:, :, :) :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, &
      a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24
    !$omp target
    a24(2, 1, 2) = a1(2, 1, 2) + a2(2, 1, 2) + a3(2, 1, 2) + a4(2, 1, 2) + a5(2, 1, 2) + a6(2, 1, 2) + &
      a7(2, 1, 2) + a8(2, 1, 2) + a9(2, 1, 2) + a10(2, 1, 2) + a11(2, 1, 2) + a12(2, 1, 2) + &
      a13(2, 1, 2) + a14(2, 1, 2) + a15(2, 1, 2) + a16(2, 1, 2) + a17(2, 1, 2) + a18(2, 1, 2) + &
      a19(2, 1, 2) + a20(2, 1, 2) + a21(2, 1, 2) + a22(2, 1, 2) + a23(2, 1, 2) + a24(2, 1, 2)
    !$omp end target
  end subroutine
end program

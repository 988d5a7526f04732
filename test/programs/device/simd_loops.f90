! A simd loop that teams and threads share keeps its reductions, its last value, and the order inside an iteration.
! levels: -O2
! env: OMP_NUM_THREADS=3
program simd_loops
  implicit none
  integer, parameter :: n = 1001
  integer :: a(n), rows(4, n), chain(0:n), i, k, total, last
  a = [(i, i = 1, n)]
  total = 0
  !$omp target teams distribute parallel do simd reduction(+: total)
  do i = 1, n
    total = total + a(i)
  end do
  !$omp target teams distribute simd reduction(+: total)
  do i = 1, n
    total = total + a(i)
  end do
  !$omp target parallel do simd lastprivate(last) map(from: last)
  do i = 1, n
    rows(1, i) = i
    do k = 2, 4
      rows(k, i) = rows(k - 1, i) + 1
    end do
    last = a(i)
  end do
  ! Only the inner loop is simd.
  chain = 0
  !$omp target parallel do num_threads(1)
  do i = 1, n
    !$omp simd
    do k = 1, 4
      rows(k, i) = rows(k, i) - k
    end do
    chain(i) = chain(i - 1) + 1
  end do
  if (total /= n*(n + 1) .or. last /= n .or. chain(n) /= n) error stop 'FAIL'
  if (any(rows /= spread(a - 1, 1, 4))) error stop 'FAIL: rows'
  print *, 'PASS'
end program

! `simd` leaves the last value in its index, and the clauses of a `target parallel` around it keep their meaning.
program taskloop_simd_leaves_its_index
  implicit none
  integer :: squares(6), offset, after, entries, k
  offset = 1
  entries = 0
  !$omp target parallel num_threads(2) firstprivate(offset) reduction(max: entries) map(from: squares, after)
  entries = 1
  !$omp single
  !$omp taskloop simd simdlen(2) if(simd: .true.)
  do k = 1, 6
    squares(k) = k * k + offset
  end do
  !$omp end taskloop simd
  after = k
  offset = 0
  !$omp end single
  !$omp end target parallel
  if (sum(squares) /= 97 .or. after /= 7 .or. offset /= 1 .or. entries /= 1) error stop 'FAIL'
  print *, 'PASS'
end program

! Threads of the host that each reduce into an element of their own do not write to each other's.
! modes: host
! levels: -O2
program elements_reduced_at_once
  implicit none
  integer :: sums(64), j, round, i
  sums = 0
  !$omp parallel do num_threads(4) schedule(static, 1) private(round)
  do j = 1, 64
    do round = 1, 5000
      !$omp simd reduction(+: sums(j))
      do i = 1, 4
        sums(j) = sums(j) + i
      end do
    end do
  end do
  if (any(sums /= 50000)) error stop 'FAIL'
  print *, 'PASS'
end program

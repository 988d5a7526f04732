! The threads of a `do simd` that reduces an array add their parts to it one at a time.
! modes: host
! levels: -O0
program array_reduced_by_do_simd
  implicit none
  integer :: sums(2000), round, i
  sums = 0
  do round = 1, 300
    !$omp parallel do simd reduction(+: sums) num_threads(4)
    do i = 1, 4
      sums(1000) = sums(1000) + 1
    end do
  end do
  if (sums(1000) /= 1200) error stop 'FAIL'
  print *, 'PASS'
end program

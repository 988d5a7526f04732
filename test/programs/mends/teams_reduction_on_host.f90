! No team's part of a reduction is lost, though each team has one thread. The race is rare, so the launch is repeated.
! levels: -O2
! modes: fallback host
! env: OMP_NUM_THREADS=2
program teams_reduction_on_host
  implicit none
  integer :: i, launch, total, counts(3)
  do launch = 1, 20000
    total = 0
    counts = 0
    !$omp target teams distribute parallel do num_teams(3) reduction(+: total, counts) map(tofrom: total, counts)
    do i = 1, 9
      total = total + 2**i
      counts(mod(i, 3) + 1) = counts(mod(i, 3) + 1) + 1
    end do
    if (total /= 1022 .or. any(counts /= 3)) error stop 'FAIL'
  end do
  print *, 'PASS'
end program

! A mapped variable that serves only the thread_limit of a combined construct is in use on the device.
subroutine fill(a, teams, limit)
  implicit none
  integer :: a(8), teams, limit, i
  !$omp target teams distribute parallel do num_teams(teams) thread_limit(limit) map(to: teams, limit) map(from: a)
  do i = 1, 8
    a(i) = i
  end do
end subroutine

program mapped_for_thread_limit
  implicit none
  integer :: a(8), i
  call fill(a, 2, 3)
  if (any(a /= [(i, i = 1, 8)])) error stop 'FAIL'
  print *, 'PASS'
end program

! A team's private scalar that one iteration of a shared loop sets has that value after the loop.
program team_private_set_by_one_iteration
  implicit none
  integer :: a(8), found(2), total, steps, i
  a = [(i, i = 1, 8)]
  found = 0
  !$omp target teams num_teams(1) private(total, steps) map(to: a) map(tofrom: found)
  total = 0
  steps = 0
  if (a(1) > 0) then
    !$omp distribute parallel do
    do i = 1, 64
      if (i == 40) then
        total = sum(a)
        steps = 1
        steps = steps + a(2)
      end if
    end do
  end if
  found(1) = total
  found(2) = steps
  !$omp end target teams
  if (any(found /= [36, 3])) error stop 'FAIL'
  print *, 'PASS'
end program

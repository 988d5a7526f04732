! Each iteration runs once, whichever construct of a combined loop has a false `if`.
! env: KMP_TEAMS_THREAD_LIMIT=6
module sweeps
  implicit none
contains
  subroutine sweep(hits, wanted, teams)
    integer :: hits(:), teams, i
    logical :: wanted
    !$omp target teams distribute parallel do if(parallel: wanted) num_teams(teams) num_threads(2)
    do i = 1, size(hits)
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute parallel do simd if(wanted) schedule(dynamic, 2)
    do i = 1, size(hits)
      hits(i) = hits(i) + 1
    end do
    !$omp target teams num_teams(teams) if(target: wanted)
    !$omp distribute parallel do if(.false.)
    do i = 1, size(hits)
      !$omp atomic
      hits(i) = hits(i) + 1
    end do
    !$omp end target teams
  end subroutine
end module

program conditions_under_teams
  use sweeps
  implicit none
  integer :: hits(101), teams
  hits = 0
  do teams = 1, 3
    call sweep(hits, .false., teams)
    call sweep(hits, .true., teams)
  end do
  if (any(hits /= 18)) error stop 'FAIL'
  print *, 'PASS'
end program

! Kernels that are deferred, or launched by the host's threads, have teams and threads of their own.
! modes: device
! env: OMP_NUM_THREADS=4
module kernel
  use omp_lib
  implicit none
contains
  subroutine work(seen, k)
    !$omp declare target
    integer :: seen(5), k, i, total
    total = 0
    !$omp parallel num_threads(3)
    !$omp do reduction(+: total) schedule(dynamic)
    do i = 1, 100
      total = total + k
    end do
    !$omp single
    seen(1 + omp_get_team_num()) = total
    seen(3 + omp_get_team_num()) = 10*omp_get_level() + omp_get_num_threads()
    !$omp end single
    !$omp end parallel
    if (omp_get_team_num() == 0) seen(5) = omp_get_num_threads() + omp_get_thread_num()
  end subroutine
end module

program launches_at_once
  use kernel
  implicit none
  integer, parameter :: width = 12
  integer :: seen(5, width), k, round
  do round = 1, 5
    seen = 0
    do k = 1, width
      call launch(seen(:, k), k)
    end do
    !$omp taskwait
    call check()
    seen = 0
    !$omp parallel do num_threads(3)
    do k = 1, width
      call launch(seen(:, k), k)
      !$omp taskwait
    end do
    call check()
    seen = 0
    !$omp parallel do num_threads(3)
    do k = 1, width
      call run(seen(:, k), k)
    end do
    call check()
  end do
  print *, 'PASS'
contains
  subroutine launch(seen, k)
    integer :: seen(5), k
    !$omp target teams num_teams(2) nowait map(tofrom: seen) firstprivate(k)
    call work(seen, k)
    !$omp end target teams
  end subroutine

  subroutine run(seen, k)
    integer :: seen(5), k
    !$omp target teams num_teams(2) map(tofrom: seen)
    call work(seen, k)
    !$omp end target teams
  end subroutine

  subroutine check()
    do k = 1, width
      if (any(seen(:, k) /= [100*k, 100*k, 13, 13, 1])) error stop 'FAIL'
    end do
  end subroutine
end program

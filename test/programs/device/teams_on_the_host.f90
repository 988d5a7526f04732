! A target teams that runs on the host may be deferred, or inside a parallel region.
! modes: fallback host
! env: OMP_NUM_THREADS=4
program teams_on_the_host
  implicit none
  integer, parameter :: n = 100, width = 8
  integer :: a(n, width), k, round
  a = 0
  do round = 1, 20
    do k = 1, width
      call deferred(a(:, k))
    end do
    !$omp taskwait
    !$omp parallel do
    do k = 1, width
      call at_once(a(:, k))
    end do
    !$omp parallel
    !$omp single
    do k = 1, width
      call deferred(a(:, k))
    end do
    !$omp taskwait
    !$omp end single
    !$omp end parallel
  end do
  if (any(a /= 60)) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine deferred(a)
    integer :: a(n), i
    !$omp target teams distribute parallel do nowait map(tofrom: a)
    do i = 1, n
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine at_once(a)
    integer :: a(n), i, total
    total = 0
    !$omp target teams distribute num_teams(2) map(tofrom: a) reduction(+: total)
    do i = 1, n
      a(i) = a(i) + 1
      total = total + 1
    end do
    if (total /= n) error stop 'FAIL: reduction'
  end subroutine
end program

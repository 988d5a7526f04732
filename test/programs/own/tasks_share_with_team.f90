! A task shares what the combined construct around it shares, and copies what is private there or in its clauses.
! early: omp-repair-task-sharing
! levels: -O0 -O2
module counters
  implicit none
  integer :: total(2) = 0
end module

program tasks_share_with_team
  use counters, tally => total
  implicit none
  integer :: dummy(4)
  call in_target_parallel
  call in_loops(dummy, size(dummy))
  call with_clauses
  print *, 'PASS'
contains
  subroutine in_target_parallel
    type pair
      integer :: first, second
    end type
    type(pair) :: both
    integer :: fixed(0:3), mapped, unlisted, own, seen, k
    integer, allocatable :: grown(:)
    character(3) :: word
    allocate(grown(2))
    fixed = 0; grown = 0; mapped = 0; unlisted = 0; both = pair(0, 0); word = 'old'
    !$omp target parallel map(mapped, seen) private(own)
    own = 1
    !$omp single
    !$omp task
    mapped = 1; unlisted = 10; own = 2; both%second = 3; word = 'new'
    !$omp task
    fixed(0) = 4; grown = 5
    !$omp end task
    !$omp end task
    !$omp taskloop
    do k = 1, 3
      fixed(k) = k
    end do
    !$omp taskwait
    seen = unlisted + own
    !$omp end single
    !$omp end target parallel
    if (any(fixed /= [4, 1, 2, 3]) .or. any(grown /= 5) .or. both%second /= 3 .or. word /= 'new') error stop 'FAIL shared'
    if (mapped /= 1 .or. seen /= 11) error stop 'FAIL scalars'
    deallocate(grown)
  end subroutine

  ! Some tasks run only at the region's end.
  subroutine in_loops(assumed, n)
    integer :: assumed(:), n, automatic(n), grid(2, 4), i, j
    assumed = 0; automatic = 0; grid = 0
    !$omp target teams distribute parallel do
    do i = 1, 4
      do j = 1, 2
        !$omp task
        grid(j, i) = 10 * i + j
        !$omp end task
      end do
      !$omp task
      assumed(i) = i; automatic(i) = 0
      !$omp task shared(automatic)
      automatic(i) = i
      !$omp end task
      !$omp end task
    end do
    !$omp target teams
    !$omp distribute parallel do
    do i = 1, 4
      !$omp task
      automatic(i) = 2 * automatic(i)
      !$omp end task
    end do
    !$omp end target teams
    if (any(assumed /= [1, 2, 3, 4]) .or. any(automatic /= 2 * assumed)) error stop 'FAIL dummies'
    if (any(grid /= reshape([((10 * i + j, j = 1, 2), i = 1, 4)], [2, 4]))) error stop 'FAIL indices'
  end subroutine

  subroutine with_clauses
    integer :: kept(2), changed(2)
    kept = 1; changed = &
      1
    !$omp target parallel &
    !$omp map(kept, changed, tally)
    !$omp single
    !$omp task if(.true.) &
    !$omp firstprivate(kept, tally)
    kept = 2; tally = 2; changed(1) = 2
    !$omp end task
    !$omp task default(firstprivate)
    changed(2) = 2
    !$omp end task
    !$omp end single
    !$omp end target parallel
    if (any(kept /= 1) .or. any(tally /= 0) .or. any(changed /= [2, 1])) error stop 'FAIL clauses'
  end subroutine
end program

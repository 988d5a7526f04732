! What is private on a construct inside a target does not travel, and a deferred kernel needs nothing of its frame.
! modes: device
! max-bytes-to: 4000
! max-bytes-from: 400
include 'support.inc'
module scratching
  use support
  implicit none
  type :: workspace
    real :: cells(3000)
  end type
  integer :: totals(4, 3), counts(3) = [1, 4, 9]
contains
  subroutine launch(shaped, n)
    real :: shaped(:)
    integer :: n, i
    real :: fixed(3000), automatic(n)
    real, allocatable :: grown(:, :), never(:)
    real, pointer :: pointed(:)
    type(workspace) :: record, records(2)
    allocate(grown(-1:1, n), pointed(n))
    !$omp target teams distribute parallel do nowait depend(in: gate) map(from: totals(:, 1:1)) &
    !$omp private(shaped, fixed, automatic, grown, never, pointed, record, records)
    do i = 1, maxval(counts, mask=counts < 9)
      shaped(n) = i; fixed(n) = i; automatic(n) = i; grown(-1, n) = i; record%cells(n) = i; records(2)%cells(n) = i
      nullify(pointed)
      totals(i, 1) = int(shaped(n) + fixed(n) + automatic(n) + grown(-1, n) + record%cells(n) + records(2)%cells(n))
      if (allocated(never) .or. associated(pointed) .or. size(grown) /= 3 * n) totals(i, 1) = -1
    end do
    !$omp target teams num_teams(1) private(fixed, grown) map(from: totals(:, 2:2))
    fixed(n) = 2; grown(1, n) = 3
    totals(:, 2) = int(fixed(n) + grown(1, n)) + lbound(grown, 1)
    !$omp end target teams
    !$omp target map(from: totals(:, 3:3))
    !$omp parallel do simd private(automatic)
    do i = 1, 4
      automatic(1) = i
      totals(i, 3) = int(automatic(1))
    end do
    !$omp end target
    deallocate(pointed)
  end subroutine
end module

program private_inside_of_every_kind
  use scratching
  implicit none
  real :: shaped(3000)
  shaped = 5
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(shaped, 3000)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(totals(:, 1) == [6, 12, 18, 24]), 'deferred')
  call expect(all(totals(:, 2) == 4) .and. all(totals(:, 3) == [1, 2, 3, 4]), 'teams, and a nested loop')
  call expect(all(shaped == 5), 'the original')
  print *, 'PASS'
end program

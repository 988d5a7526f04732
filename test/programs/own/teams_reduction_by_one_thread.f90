! The reduction of a target teams that runs on the host involves no other thread of its launcher's team.
program teams_reduction_by_one_thread
  implicit none
  integer :: total, bins(2), round
  total = 1
  !$omp target map(tofrom: total) nowait
  total = 0
  !$omp end target
  !$omp taskwait
  bins = 0
  do round = 1, 3
    call add(.false.)
  end do
  if (total /= 30 .or. any(bins /= 6)) error stop 'FAIL: after a deferred target'

  !$omp parallel num_threads(6)
  !$omp master
  call add(.false.)
  !$omp end master
  !$omp end parallel
  if (total /= 40 .or. any(bins /= 8)) error stop 'FAIL: in a parallel region'
  print *, 'PASS'
contains
  subroutine add(is_on_device)
    logical :: is_on_device
    integer :: i
    !$omp target teams distribute parallel do reduction(+: total, bins) if(target: is_on_device)
    do i = 1, 4
      total = total + i
      bins(mod(i, 2) + 1) = bins(mod(i, 2) + 1) + 1
    end do
  end subroutine
end program

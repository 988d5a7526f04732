! A reduction's scalar costs one copy for each launch, whether it starts afresh or from its last result.
! On a GPU, libomptarget makes one more for the launch itself.
! levels: -O2
! max-copies: 610
program reduction_copies_its_result
  implicit none
  real(8) :: a(100), total
  integer :: step, i, count
  a = 1
  count = 0
  do step = 1, 200
    total = 0
    !$omp target teams distribute parallel do reduction(+: total, count)
    do i = 1, 100
      total = total + a(i)
      count = count + 1
    end do
    if (total /= 100 .or. count /= 100 * step) error stop 'FAIL'
  end do
  print *, 'PASS'
end program

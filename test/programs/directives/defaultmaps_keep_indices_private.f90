! The index of an inner loop is private to each thread, though `defaultmap` maps scalars.
program defaultmaps_keep_indices_private
  implicit none
  integer :: ones(8), total, i, j
  ones = 1
  total = 0
  j = -1
  !$omp target parallel do defaultmap(tofrom: scalar) defaultmap(to: aggregate) reduction(+: total)
  do i = 1, 64
    do j = 1, 8
      total = total + ones(j)
    end do
  end do
  if (total /= 512 .or. j /= -1) error stop 'FAIL'
  print *, 'PASS'
end program

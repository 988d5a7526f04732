! Each `reduce` of a file gets its own operator, on scalars and arrays, beside OpenMP's reductions of the same types.
! flags: -fdo-concurrent-to-openmp=host
! levels: -O0 -O2
program concurrent_reductions_of_every_kind
  implicit none
  integer :: v(64), i, low, top, both, either, odd, total, again, lows(2), tops(2)
  real :: least, most
  v = [(3*i + 256, i = 1, 64)]
  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, 64
    total = total + v(i)
  end do
  low = 1000; top = -1000; both = -1; either = 0; odd = 0; again = 0; least = 1000; most = -1000
  do concurrent (i = 1:64) reduce(min: low, least) reduce(max: top, most) reduce(+: again)
    low = min(low, v(i))
    top = max(top, -v(i))
    least = min(least, real(v(i)))
    most = max(most, real(-v(i)))
    again = again + v(i)
  end do
  do concurrent (i = 1:64) reduce(iand: both) reduce(ior: either) reduce(ieor: odd) reduce(+: again)
    both = iand(both, v(i))
    either = ior(either, v(i))
    odd = ieor(odd, v(i))
    again = again + v(i)
  end do
  lows = 1000; tops = -1000
  do concurrent (i = 1:64) reduce(max: tops) reduce(min: lows)
    tops(mod(i, 2) + 1) = max(tops(mod(i, 2) + 1), -v(i))
    lows(mod(i, 2) + 1) = min(lows(mod(i, 2) + 1), v(i))
  end do
  if (low /= 259 .or. top /= -259 .or. least /= 259 .or. most /= -259) error stop 1
  if (both /= iall(v) .or. either /= iany(v) .or. odd /= iparity(v)) error stop 2
  if (total /= sum(v) .or. again /= 2*total) error stop 3
  if (any(lows /= [262, 259]) .or. any(tops /= -lows)) error stop 4
  print *, 'PASS'
end program

! What one iteration alone assigns to a scalar is there after the loop, and a temporary is each iteration's own.
! levels: -O2
! flags: -fdo-concurrent-to-openmp=device
program concurrent_assigns_shared_scalar
  implicit none
  integer :: a(1000), i, found, twice
  a = [(i, i = 1, 1000)]
  found = 0
  do concurrent (i = 1:1000)
    twice = 2*a(i)
    if (twice == 14) found = i
    a(i) = twice
  end do
  if (found /= 7 .or. any(a /= [(2*i, i = 1, 1000)])) error stop 'FAIL'
  print *, 'PASS'
end program

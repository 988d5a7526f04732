! The private copy of an equivalenced array has the array's size.
! levels: -O0
! modes: host
program equivalenced_private_on_host
  implicit none
  integer :: a(16), b(16), total
  equivalence (a, b)
  a = 3
  !$omp parallel num_threads(1) firstprivate(a) shared(total)
  total = sum(a)
  !$omp end parallel
  if (total /= 48) error stop 'FAIL'
  print *, 'PASS'
end program

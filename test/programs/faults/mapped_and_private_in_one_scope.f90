! One construct maps a variable, and another makes it private.
! levels: -O0
! modes: device
! fails: compile error: may not appear on both MAP and PRIVATE clauses
program mapped_and_private_in_one_scope
  implicit none
  integer :: t, r
  t = 1
  !$omp target map(tofrom: t)
  t = t + 1
  !$omp end target
  !$omp target private(t) map(from: r)
  t = 5
  r = t
  !$omp end target
  if (t /= 2 .or. r /= 5) error stop 'FAIL'
  print *, 'PASS'
end program

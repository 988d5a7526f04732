! The scalars under `defaultmap` include those of nested constructs and of modules, and not the private ones.
! modes: device
module totals
  implicit none
  integer :: total = 0
end module
program defaultmaps_of_nested_constructs
  use totals, only: sum_of_all => total
  implicit none
  integer :: terms(4), last, own, k
  terms = [1, 2, 3, 4]
  own = 9
  !$omp target defaultmap(to: aggregate) defaultmap(tofrom: scalar) defaultmap(tofrom: allocatable) firstprivate(own)
  !$omp parallel do reduction(+: sum_of_all)
  do k = 1, 4
    sum_of_all = sum_of_all + terms(k)
  end do
  own = own + 1
  last = own
  terms = 0
  !$omp end target
  if (sum_of_all /= 10 .or. last /= 10 .or. own /= 9 .or. sum(terms) /= 10) error stop 'FAIL'
  print *, 'PASS'
end program

! A scalar in no clause is firstprivate on the host too, though another construct maps it.
! product-flags: --offload-check
! warns: what the kernel writes to 'n' is lost
program scalar_mapped_elsewhere
  implicit none
  integer :: n
  n = 1
  !$omp target map(tofrom: n)
  n = n + 1
  !$omp end target
  !$omp target
  n = 100
  !$omp end target
  if (n /= 2) error stop 'FAIL'
  print *, 'PASS'
end program

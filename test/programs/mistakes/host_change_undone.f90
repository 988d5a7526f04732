! The sanitizer warns when the end of a data region overwrites what the host has written inside it.
! modes: device
! product-flags: --offload-sanitize
! says: host_change_undone.f90:8: warning: a copy back undoes a change that the host has made to 'a'
program host_change_undone
  integer :: a(10)
  a = 1
  !$omp target data map(tofrom: a)
  a(3) = 2
  !$omp end target data
  if (a(3) == 1) print *, 'PASS'
end program

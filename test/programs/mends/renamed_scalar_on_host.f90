! A scalar in no clause is firstprivate on the host too, though it has come through two modules under a new name.
! product-flags: --offload-check
! warns: is lost
module first
  integer :: original
end module

module relay
  use first, renamed => original
end module

program renamed_scalar_on_host
  use relay
  implicit none
  integer :: seen(1)
  renamed = 5
  !$omp target map(from: seen)
  renamed = renamed + 4
  seen(1) = renamed
  !$omp end target
  if (renamed /= 5 .or. seen(1) /= 9) error stop 'FAIL'
  print *, 'PASS'
end program

! A renamed scalar in no clause of the target is firstprivate, though a construct inside reduces into it.
! levels: -O0
! modes: device fallback
! product-flags: --offload-check
! warns: is lost
module first
  integer :: original
end module

module relay
  use first, renamed => original
end module

program renamed_scalar_reduced_on_host
  use relay
  implicit none
  integer :: i, seen
  renamed = 0
  !$omp target map(from: seen)
  !$omp parallel do reduction(+: renamed)
  do i = 1, 7
    renamed = renamed + 1
  end do
  seen = renamed
  !$omp end target
  if (renamed /= 0 .or. seen /= 7) error stop 'FAIL'
  print *, 'PASS'
end program

! A renamed `complex(8)` in no clause is firstprivate, also where the kernel runs on the host.
module first
  complex(8) :: original
end module

module relay
  use first, renamed => original
end module

program renamed_wide_scalar_on_host
  use relay
  implicit none
  complex(8) :: seen
  renamed = (1, 2)
  !$omp target map(from: seen)
  renamed = renamed + (10, 20)
  seen = renamed
  !$omp end target
  if (renamed /= (1, 2) .or. seen /= (11, 22)) error stop 'FAIL'
  print *, 'PASS'
end program

! An atomic update of a `complex(8)` changes both of its parts.
! levels: -O0
! modes: device
program atomic_wide_complex
  implicit none
  complex(8) :: z
  z = (1, 2)
  !$omp target map(tofrom: z)
  !$omp atomic
  z = z + (10d0, 20d0)
  !$omp end target
  if (z /= (11, 22)) error stop 'FAIL'
  print *, 'PASS'
end program

! Atomic updates of complex numbers from many threads lose nothing, in a kernel and on the host.
program atomic_complex_from_threads
  implicit none
  complex(8) :: sums(2), seen
  complex(4) :: narrow
  integer :: i
  sums = 0; narrow = 0
  !$omp target teams distribute parallel do map(tofrom: sums, narrow)
  do i = 1, 200
    !$omp atomic
    sums(mod(i, 2) + 1) = sums(mod(i, 2) + 1) + (1d0, 2d0)
    !$omp atomic
    narrow = narrow + (3, 4)
  end do
  !$omp parallel do private(seen)
  do i = 1, 200
    !$omp atomic capture
    seen = sums(1)
    sums(1) = sums(1) - (0d0, 1d0)
    !$omp end atomic
  end do
  if (any(sums /= [(100, 0), (100, 200)]) .or. narrow /= (600, 800)) error stop 'FAIL'
  print *, 'PASS'
end program

! Each thread maps a section of its own array, which keeps its bounds. The originals stay as they were.
program map_of_thread_private_array
  implicit none
  integer :: work(0:3), found(8), scale, k
  work = -1
  scale = 3
  !$omp parallel do num_threads(4) private(work) shared(scale)
  do k = 1, 8
    work = k
    !$omp target map(tofrom: work(0:1)) map(to: scale)
    work(0) = work(1) * scale
    !$omp end target
    found(k) = work(0) + work(3)
  end do
  if (any(found /= [(4 * k, k = 1, 8)]) .or. any(work /= -1)) error stop 'FAIL'
  print *, 'PASS'
end program

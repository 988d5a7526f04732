program areas
  use omp_lib
  use shapes
  type(square) :: first
  type(door) :: second
  type(shape) :: third
  integer :: threads
  threads = 0
  !$omp target parallel reduction(max: threads)
  threads = omp_get_num_threads()
  !$omp end target parallel
  print '(a, 3(1x, i0), a, i0)', 'areas', area(first), area(second), area(third), ' threads ', threads
end program

! Each array of a firstprivate common block is private, whatever else uses its descriptor.
program firstprivate_common_printed
  implicit none
  integer :: a(3), b(3), r
  common /one/ a, b
  a = 1
  b = 1
  print *, a, b
  !$omp target firstprivate(/one/) map(from: r)
  b(1) = 6
  r = a(2) + b(1)
  !$omp end target
  if (r /= 7 .or. b(1) /= 1) error stop 'FAIL'
  print *, 'PASS'
end program

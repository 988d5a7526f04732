! Several statements under `workdistribute`, on allocatables, one of which overlaps itself, on the device and off it.
! early: omp-repair-workdistribute
! flags: -fopenmp-version=60
program workdistribute_allocatables
  implicit none
  integer, allocatable :: a(:), b(:)
  integer :: i, pass
  allocate(a(6), b(6))
  do pass = 1, 2
    a = [(i, i = 1, 6)]
    !$omp target map(tofrom: a) map(from: b) if(pass == 1)
    !$omp teams workdistribute
    a(2:6) = a(1:5)
    b(:) = 2 * a + pass
    !$omp end teams workdistribute
    !$omp end target
    if (any(b /= 2 * [1, 1, 2, 3, 4, 5] + pass)) error stop 'FAIL'
  end do
  deallocate(a, b)
  print *, 'PASS'
end program

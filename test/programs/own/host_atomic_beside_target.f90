! A routine has an atomic update of a complex in its host part, and a target.
! levels: -O2
! flags: -latomic
program p
  implicit none
  complex(8) :: z
  integer :: i, k
  z = 0
  !$omp parallel do
  do i = 1, 100
    !$omp atomic
    z = z + 1
  end do
  !$omp target map(from: k)
  k = 1
  !$omp end target
  if (z /= 100 .or. k /= 1) error stop 'FAIL'
  print *, 'PASS'
end program

! A value that the kernel loads and then overwrites does not show that its array is absent.
! modes: device
! levels: -O2
program overwritten_load_outside_resident_part
  implicit none
  real(8) :: a(100), b(100), t
  integer :: i
  a = 1
  !$omp target enter data map(to: a(51:100))
  a = 2
  !$omp target teams distribute parallel do private(t) map(from: b)
  do i = 1, 100
    t = a(i)
    if (i <= 50) t = 0
    b(i) = t
  end do
  !$omp target exit data map(delete: a(51:100))
  if (any(b(:50) /= 0) .or. any(b(51:) /= 1)) error stop 'FAIL'
  print *, 'PASS'
end program

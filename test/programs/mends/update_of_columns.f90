! A section without gaps is one copy, though only the run can tell.
! max-copies: 3
program update_of_columns
  implicit none
  real, allocatable :: a(:, :, :)
  allocate(a(8, 8, 8), source=1.0)
  call refresh(a, 8)
  if (any(a(:, :, 2:5) /= 1) .or. any(a(:, 3, 7) /= 1)) error stop 'FAIL'
  deallocate(a)
  print *, 'PASS'
contains
  subroutine refresh(a, n)
    use omp_lib
    integer :: n
    real :: a(n, n, n)
    !$omp target enter data map(to: a)
    if (omp_get_num_devices() > 0) a = 0
    !$omp target update from(a(1:n, 1:n, 2:5), a(:, 3, 7))
    !$omp target exit data map(delete: a)
  end subroutine
end program

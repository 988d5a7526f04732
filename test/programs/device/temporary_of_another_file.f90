! Each thread has its own copy of another file's scalar that is in no clause, and shares one that is `declare target`.
! levels: -O0 -O2
! env: OMP_NUM_THREADS=4
!--- scratch.f90
module scratch
  implicit none
  integer :: doubled, found = 0
  !$omp declare target(found)
end module
!--- main.f90
program temporary_of_another_file
  use scratch
  implicit none
  integer :: a(20000), i, k
  !$omp target teams distribute parallel do map(from: a)
  do i = 1, size(a)
    doubled = 2 * i
    a(i) = 0
    if (i == 77) found = i
    do k = 1, 10
      a(i) = a(i) + doubled
    end do
  end do
  !$omp target update from(found)
  if (any(a /= [(20 * i, i = 1, size(a))]) .or. found /= 77) error stop 'FAIL'
  print *, 'PASS'
end program

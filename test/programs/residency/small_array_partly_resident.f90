! An array of a scalar's size may be partly resident.
! levels: -O2
module m
contains
subroutine bump(a)
  integer :: a(4), i
  !$omp target teams distribute parallel do
  do i=2,3
    a(i)=a(i)+10
  end do
end subroutine
end module
program p
  use m
  integer :: a(4)
  a=[1,2,3,4]
  !$omp target data map(tofrom: a(2:3))
  call bump(a)
  !$omp end target data
  if (all(a==[1,12,13,4])) print *, 'PASS'
end

! A kernel names a `declare target link` scalar of another file in no clause, and calls a routine that reads it.
!--- v.f90
module v
  integer :: lks
  !$omp declare target link(lks)
contains
  integer function get()
    !$omp declare target
    get = lks
  end function
end module
!--- main.f90
program p
  use v
  implicit none
  integer :: k
  lks = 2
  !$omp target map(from: k)
  k = get() + lks
  !$omp end target
  if (k /= 4) error stop 'FAIL'
  print *, 'PASS'
end program

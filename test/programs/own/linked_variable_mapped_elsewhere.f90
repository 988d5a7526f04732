! A device routine uses `declare target link` variables that another file maps, with each kind of construct.
!--- data.f90
module data
  implicit none
  integer :: table(6) = 0, scale = 0, plain(2) = 1
  !$omp declare target link(table, scale)
contains
  integer function entry(i)
    !$omp declare target
    integer, value :: i
    entry = scale * table(i)
  end function
end module
!--- main.f90
program linked_variable_mapped_elsewhere
  use data
  implicit none
  integer :: got(3)
  table = [1, 2, 3, 4, 5, 6]
  scale = 10
  !$omp target map(to: table, scale) map(from: got(1)) nowait
  got(1) = entry(2) + plain(1)
  !$omp end target
  !$omp taskwait
  scale = 100
  !$omp target data map(to: table(4:5), scale, plain)
  !$omp target map(from: got(2))
  got(2) = entry(5)
  !$omp end target
  !$omp end target data
  table = -table
  !$omp target enter data map(to: scale, table)
  !$omp target map(from: got(3))
  got(3) = entry(1)
  !$omp end target
  !$omp target exit data map(release: scale, table)
  if (any(got /= [21, 500, -100])) error stop 'FAIL'
  print *, 'PASS'
end program

! An update of a row of records with allocatable components moves that row, and no other.
! modes: device
program update_of_row_of_records
  implicit none
  type :: owner
    integer :: n
    integer, allocatable :: u(:)
  end type
  type(owner) :: owners(3, 3)
  integer :: seen(2)
  owners%n = 1
  !$omp target data map(to: owners)
  owners%n = 2
  !$omp target update to(owners(2, :))
  !$omp target map(from: seen)
  seen(1) = owners(2, 3)%n
  seen(2) = owners(3, 3)%n
  !$omp end target
  !$omp end target data
  if (any(seen /= [2, 1])) error stop 'FAIL'
  print *, 'PASS'
end program

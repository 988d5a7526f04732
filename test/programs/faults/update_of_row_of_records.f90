! An update of a row of records with allocatable components moves that row.
! levels: -O0
! modes: device
! fails: wrong value: FAIL
! warns: this update may move other elements
program update_of_row_of_records
  implicit none
  type :: owner
    integer :: n
    integer, allocatable :: u(:)
  end type
  type(owner) :: owners(3, 3)
  integer :: seen
  owners%n = 1
  !$omp target data map(to: owners)
  owners%n = 2
  !$omp target update to(owners(2, :))
  !$omp target map(from: seen)
  seen = owners(2, 3)%n
  !$omp end target
  !$omp end target data
  if (seen /= 2) error stop 'FAIL'
  print *, 'PASS'
end program

! Private arrays do not travel, and firstprivate ones go one way, with and without nowait.
! modes: device
! max-bytes-to: 83000
! max-bytes-from: 100
include 'support.inc'
program trim_moves_little
  use support
  implicit none
  integer, allocatable :: scratch(:), table(:), absent(:)
  integer :: fixed(10000), seen(4)
  allocate(scratch(-5:9994), table(10000), source=2)
  fixed = 3
  !$omp target private(scratch, fixed, absent) firstprivate(table) map(from: seen)
  scratch = 1; fixed = 1; table(1) = 9
  seen = [lbound(scratch, 1), size(scratch) + fixed(9), table(10000), merge(1, 0, allocated(absent))]
  !$omp end target
  call expect(all(seen == [-5, 10001, 2, 0]), 'at once')
  !$omp target nowait private(scratch, fixed, absent) firstprivate(table) map(from: seen)
  scratch = 1; fixed = 1; table(1) = 9
  seen = [ubound(scratch, 1), size(scratch) + fixed(9), table(10000), merge(1, 0, allocated(absent))]
  !$omp end target
  !$omp taskwait
  call expect(all(seen == [9994, 10001, 2, 0]), 'deferred')
  call expect(all(scratch == 2) .and. all(table == 2) .and. all(fixed == 3), 'originals')
  deallocate(scratch, table)
  print *, 'PASS'
end program

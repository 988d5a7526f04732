program waves
  use kernels
  implicit none
  integer, external :: chksum
  integer :: field(10, LAUNCHES), k
  do k = 1, LAUNCHES
    call launch(field(:, k), k)
  end do
  !$omp taskwait
  print '(a, i0)', 'checksum ', chksum(field, size(field))
end program

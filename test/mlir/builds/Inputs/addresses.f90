program addresses
  use mpi
  implicit none
  integer(MPI_ADDRESS_KIND) :: a, b
  integer :: e
  real(8) :: x(10)
  call mpi_init(e)
  call mpi_get_address(x(1), a, e)
  b = mpi_aint_add(a, 8_MPI_ADDRESS_KIND)
  if (b == a + 8) print *, 'PASS'
  call mpi_finalize(e)
end

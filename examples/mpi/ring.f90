!> Carries a wave around a ring of ranks, one cell in each step.
program ring
  use mpi, only: MPI_Init, MPI_Finalize, MPI_Comm_rank, MPI_Comm_size, MPI_Sendrecv, &
                 MPI_COMM_WORLD, MPI_INTEGER, MPI_STATUS_IGNORE
  implicit none
  integer, parameter :: cells = 100
  integer :: wave(0:cells), moved(cells), rank, ranks, step, i, error
  integer, external :: total
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  wave = rank + 1
  do step = 1, 30
    call MPI_Sendrecv(wave(cells), 1, MPI_INTEGER, modulo(rank + 1, ranks), 0, &
                      wave(0), 1, MPI_INTEGER, modulo(rank - 1, ranks), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    !$omp target teams distribute parallel do
    do i = 1, cells
      moved(i) = wave(i - 1)
    end do
    !$omp target teams distribute parallel do
    do i = 1, cells
      wave(i) = moved(i)
    end do
  end do
  i = total(sum(wave(1:)))
  if (rank == 0) print '(2(a, i0))', 'rank 0 has ', sum(wave(1:)), ' of ', i
  call MPI_Finalize(error)
end program

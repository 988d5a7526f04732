! Each step hands two edge columns to MPI and reduces a scalar. Only those columns move.
! The C part stands in for one rank that is its own neighbour.
! levels: -O2
! max-bytes-to: 260000
! max-bytes-from: 260000
!--- mpi.c
#include <string.h>
void mpi_type_size_(int *type, int *size, int *error) { *size = 8; *error = 0; }
void mpi_type_get_extent_(int *type, long *start, long *extent, int *error) { *start = 0; *extent = 8; *error = 0; }
void mpi_type_get_true_extent_(int *type, long *start, long *extent, int *error) { *start = 0; *extent = 8; *error = 0; }
void mpi_sendrecv_(double *from, int *count, int *type, int *to, int *tag, double *into, int *room, int *type2,
                   int *source, int *tag2, int *comm, int *status, int *error) { memcpy(into, from, 8 * *count); *error = 0; }
void mpi_allreduce_(double *from, double *into, int *count, int *type, int *op, int *comm, int *error) { *into = *from; *error = 0; }
double mpi_wtime_(void) { return 1; }
!--- halo.f90
subroutine exchange(a, n)
  implicit none
  integer :: n, status(6), error
  real(8) :: a(n, 0:n + 1)
  call mpi_sendrecv(a(1, n), n, 17, 0, 1, a(1, 0), n, 17, 0, 1, 0, status, error)
  call mpi_sendrecv(a(1, 1), n, 17, 0, 2, a(1, n + 1), n, 17, 0, 2, 0, status, error)
end subroutine
!--- main.f90
program halo_columns_by_mpi
  implicit none
  integer, parameter :: n = 64
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: part, total, clock
  real(8), external :: mpi_wtime
  integer :: step, i, j, error
  allocate(a(n, 0:n + 1), b(n, n), source=0d0)
  a(:, 1) = 1
  clock = 0
  do step = 1, 70
    call exchange(a, n)
    part = 0
    !$omp target teams distribute parallel do collapse(2) reduction(+: part) map(tofrom: part)
    do j = 1, n
      do i = 1, n
        b(i, j) = a(i, j - 1)
        part = part + b(i, j)
      end do
    end do
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, n
      do i = 1, n
        a(i, j) = b(i, j)
      end do
    end do
    call mpi_allreduce(part, total, 1, 17, 3, 0, error)
    clock = clock + mpi_wtime()
  end do
  if (total /= n .or. any(a(:, 7) /= 1) .or. sum(a(:, 1:n)) /= n .or. clock /= 70) error stop 'FAIL'
  deallocate(a, b)
  print *, 'PASS'
end program

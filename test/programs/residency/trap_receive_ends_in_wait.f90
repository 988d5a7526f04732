! A nonblocking send and receive touch their buffers as late as the wait, which does not name them.
! levels: -O2
!--- mpi.c
#include <string.h>
void mpi_type_size_(int *type, int *size, int *error) { *size = 8; *error = 0; }
void mpi_type_get_extent_(int *type, long *start, long *extent, int *error) { *start = 0; *extent = 8; *error = 0; }
void mpi_type_get_true_extent_(int *type, long *start, long *extent, int *error) { *start = 0; *extent = 8; *error = 0; }
static double *source, *target;
static int length;
void mpi_isend_(double *from, int *count, int *type, int *to, int *tag, int *comm, int *request, int *error) { source = from; }
void mpi_irecv_(double *into, int *count, int *type, int *from, int *tag, int *comm, int *request, int *error) { target = into; length = *count; }
void mpi_waitall_(int *count, int *requests, int *statuses, int *error) { memcpy(target, source, 8 * length); }
!--- main.f90
program trap_receive_ends_in_wait
  implicit none
  real(8), target :: outgoing(100), incoming(100)
  real(8) :: inner(400)
  integer :: step, i, requests(2), statuses(12), error
  incoming = 0
  inner = 0
  do step = 1, 10
    !$omp target teams distribute parallel do
    do i = 1, 100
      outgoing(i) = incoming(i) + 1
    end do
    call mpi_irecv(incoming, 100, 17, 0, 1, 0, requests(1), error)
    call mpi_isend(outgoing, 100, 17, 0, 1, 0, requests(2), error)
    !$omp target teams distribute parallel do
    do i = 1, 400
      inner(i) = inner(i) + 1
    end do
    call mpi_waitall(2, requests, statuses, error)
  end do
  if (any(incoming /= 10) .or. any(inner /= 10)) error stop 'FAIL'
  print *, 'PASS'
end program

C     The sum over all ranks.
      INTEGER FUNCTION TOTAL(PART)
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      INTEGER PART, IERR
      TOTAL = PART
      CALL MPI_ALLREDUCE(MPI_IN_PLACE, TOTAL, 1, MPI_INTEGER, MPI_SUM,
     &                   MPI_COMM_WORLD, IERR)
      END

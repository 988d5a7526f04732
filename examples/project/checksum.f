C     The sum of an array, taken on the device.
      INTEGER FUNCTION CHKSUM(A, N)
      INTEGER N, A(N), I, TOTAL
      TOTAL = 0
C$OMP TARGET MAP(TO: A)
C$OMP&       MAP(TOFROM: TOTAL)
      DO 10 I = 1, N
         TOTAL = TOTAL + A(I)
   10 CONTINUE
C$OMP END TARGET
      CHKSUM = TOTAL
      END

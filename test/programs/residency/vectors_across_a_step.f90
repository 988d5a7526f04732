! Vectors that a loop has in registers outlast a step, whatever the processor.
! levels: -O2
! flags: -march=native
! modes: device
!--- rows.f90
subroutine rows(a, idx, m, c, w)
  real(8) :: a(8,*), c, w(8)
  integer :: m, idx(m), j
  w = 0
  do j=1,m
    w = w + c*a(:,idx(j))
  end do
end subroutine
!--- main.f90
subroutine bump(a, n)
  integer :: n, i
  real(8) :: a(n)
  !$omp target teams distribute parallel do
  do i=1,n
    a(i)=a(i)+i
  end do
end subroutine
program p
  implicit none
  integer, parameter :: n=1000
  real(8), allocatable :: a(:)
  real(8) :: v(8), w(8)
  integer :: it
  interface
   subroutine rows(a, idx, m, c, w)
    real(8) :: a(8,*), c, w(8)
    integer :: m, idx(m)
   end subroutine
  end interface
  allocate(a(n)); a=1
  call bump(a, n)
  call rows(a, [3,1,7], 3, 2d0, w)
  v = [(2*((1+16+it)+(1+it)+(1+48+it)), it=1,8)]
  if (all(w==v)) print *, 'PASS'
end

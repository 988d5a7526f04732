! A dummy is declared longer than its argument, as in LAPACK. The scalar behind the array keeps what the host gives it.
! levels: -O2
! env: OFFLOAD_KEEP_CHECK=0
!--- scale.f90
subroutine scal(a,lda,m,n)
  real(8) :: a(lda,n)
  !$omp target teams distribute parallel do collapse(2)
  do j=1,n
    do i=1,m
      a(i,j)=2*a(i,j)
    end do
  end do
end subroutine
!--- main.f90
module d
  real(8) :: a(10,10)=1
  integer :: kount=1
end module
program p
  use d
  call scal(a(3,3),10,8,8)
  kount=kount+1
  call show()
end
!--- show.f90
subroutine show()
  use d
  call sleep(0)
  if (kount==2) print *, 'PASS'
end
